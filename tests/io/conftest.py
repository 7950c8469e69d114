import gzip

import pytest


@pytest.fixture
def write(tmp_path):
    """Write text, or rows joined by tabs, to a file that is gzipped if its name says so."""

    def write(name, content):
        if not isinstance(content, str):
            content = "".join("\t".join(map(str, row)) + "\n" for row in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = content.encode()
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return write
