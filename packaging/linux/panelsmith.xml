<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-panelsmith">
    <comment>Panelsmith project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="panelsmith"/>
    <glob pattern="*.panelsmith"/>
  </mime-type>
</mime-info>
