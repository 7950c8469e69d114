"""Each way of choosing genes in a sentence, for a reader who has not met it."""

METHOD_NOTES = {
    "dta": "Picks genes so that any two patients share one that is far from the reference.",
    "dta-soft": "Like DTA, but a gene counts for more the further it is from the reference.",
    "consensus": "Picks the genes that several methods choose most often.",
    "mi": "Picks the genes whose values each say most about the class.",
    "rfe": "Trains a classifier again and again, each time dropping the least useful genes.",
    "forest": "Picks the genes that many decision trees rely on most.",
    "limma": "Picks the genes that differ most clearly between the classes.",
    "variance": "Picks the genes that vary most, whatever the class.",
    "two-phase": "Picks genes that together sum up how patients differ from the reference.",
    "iterfs": "Swaps genes until they best sum up how patients differ from the reference.",
    "barabasi": "Picks the genes that are far from the reference in the most patients.",
    "none": "Keeps every gene, as a yardstick for small panels.",
}
