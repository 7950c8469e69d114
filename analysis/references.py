"""The works that methods paragraphs cite, by the label under which they cite them."""

REFERENCES = {
    "Abdelwahab et al. 2022": (
        "Abdelwahab O, Awad N, Elserafy M, Badr E (2022). A feature selection-based framework to "
        "identify biomarkers for cancer diagnosis: a focus on lung adenocarcinoma. PLOS ONE "
        "17:e0269126."
    ),
    "Ashburner et al. 2000": (
        "Ashburner M et al. (2000). Gene Ontology: tool for the unification of biology. Nature "
        "Genetics 25:25-29."
    ),
    "Benjamini and Hochberg 1995": (
        "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and "
        "powerful approach to multiple testing. Journal of the Royal Statistical Society B "
        "57:289-300."
    ),
    "Blondel et al. 2008": (
        "Blondel VD, Guillaume JL, Lambiotte R, Lefebvre E (2008). Fast unfolding of communities "
        "in large networks. Journal of Statistical Mechanics P10008."
    ),
    "Breiman 2001": ("Breiman L (2001). Random forests. Machine Learning 45:5-32."),
    "Davidson-Pilon 2019": (
        "Davidson-Pilon C (2019). lifelines: survival analysis in Python. Journal of Open Source "
        "Software 4:1317."
    ),
    "Faith et al. 2007": (
        "Faith JJ et al. (2007). Large-scale mapping and validation of Escherichia coli "
        "transcriptional regulation from a compendium of expression profiles. PLOS Biology 5:e8."
    ),
    "Guyon et al. 2002": (
        "Guyon I, Weston J, Barnhill S, Vapnik V (2002). Gene selection for cancer classification"
        " using support vector machines. Machine Learning 46:389-422."
    ),
    "Hennig 2007": (
        "Hennig C (2007). Cluster-wise assessment of cluster stability. Computational Statistics "
        "and Data Analysis 52:258-271."
    ),
    "Huynh-Thu et al. 2010": (
        "Huynh-Thu VA, Irrthum A, Wehenkel L, Geurts P (2010). Inferring regulatory networks from"
        " expression data using tree-based methods. PLOS ONE 5:e12776."
    ),
    "Law et al. 2014": (
        "Law CW, Chen Y, Shi W, Smyth GK (2014). voom: precision weights unlock linear model "
        "analysis tools for RNA-seq read counts. Genome Biology 15:R29."
    ),
    "Love et al. 2014": (
        "Love MI, Huber W, Anders S (2014). Moderated estimation of fold change and dispersion "
        "for RNA-seq data with DESeq2. Genome Biology 15:550."
    ),
    "Meyer et al. 2010": (
        "Meyer PE, Marbach D, Roy S, Kellis M (2010). Information-theoretic inference of gene "
        "networks using backward elimination. BIOCOMP, 700-705."
    ),
    "Muzellec et al. 2023": (
        "Muzellec B, Telenczuk M, Cabeli V, Andreux M (2023). PyDESeq2: a Python package for bulk"
        " RNA-seq differential expression analysis. Bioinformatics 39:btad547."
    ),
    "Newcombe 2006": (
        "Newcombe RG (2006). Confidence intervals for an effect size measure based on the "
        "Mann-Whitney statistic. Part 2: asymptotic methods and evaluation. Statistics in "
        "Medicine 25:559-573."
    ),
    "Pedregosa et al. 2011": (
        "Pedregosa F et al. (2011). Scikit-learn: machine learning in Python. Journal of Machine "
        "Learning Research 12:2825-2830."
    ),
    "Rana et al. 2021": (
        "Rana P, Thai P, Dinh T, Ghosh P (2021). Relevant and non-redundant feature selection for"
        " cancer classification and subtype detection. Cancers 13:4297."
    ),
    "Ritchie et al. 2015": (
        "Ritchie ME et al. (2015). limma powers differential expression analyses for "
        "RNA-sequencing and microarray studies. Nucleic Acids Research 43:e47."
    ),
    "Robinson and Oshlack 2010": (
        "Robinson MD, Oshlack A (2010). A scaling normalization method for differential "
        "expression analysis of RNA-seq data. Genome Biology 11:R25."
    ),
    "Ross 2014": (
        "Ross BC (2014). Mutual information between discrete and continuous data sets. PLOS ONE "
        "9:e87357."
    ),
    "Wang et al. 2014": (
        "Wang B et al. (2014). Similarity network fusion for aggregating data types on a genomic "
        "scale. Nature Methods 11:333-337."
    ),
    "Wilson 1927": (
        "Wilson EB (1927). Probable inference, the law of succession, and statistical inference. "
        "Journal of the American Statistical Association 22:209-212."
    ),
}


def cited_in(text: str) -> list[str]:
    """Return the full references for the labels that appear in a text."""
    return [REFERENCES[label] for label in sorted(REFERENCES) if label in text]
