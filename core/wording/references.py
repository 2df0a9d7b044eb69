"""The works that the Methods paragraph may cite. APA style sets what is between stars in italics."""

CITATION = (
    "Shih, B., Koedinger, K. R., & Scheines, R. (2010). Unsupervised discovery of student learning tactics. "
    "In *Proceedings of the 3rd International Conference on Educational Data Mining*."
)
# Each under the words that cite it, in alphabetical order.
REFERENCES = {
    "Clogg et al., 1991": "Clogg, C. C., Rubin, D. B., Schenker, N., Schultz, B., & Weidman, L. (1991). Multiple "
    "imputation of industry and occupation codes in census public-use samples using Bayesian logistic regression. "
    "*Journal of the American Statistical Association, 86*, 68–78.",
    "Davidson & Flachaire, 2008": "Davidson, R., & Flachaire, E. (2008). The wild bootstrap, tamed at last. *Journal "
    "of Econometrics, 146*(1), 162–169.",
    "Freedman & Lane, 1983": "Freedman, D., & Lane, D. (1983). A nonstochastic interpretation of reported significance "
    "levels. *Journal of Business & Economic Statistics, 1*(4), 292–298.",
    "Holm, 1979": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. *Scandinavian Journal "
    "of Statistics, 6*(2), 65–70.",
    "Hubert & Arabie, 1985": "Hubert, L., & Arabie, P. (1985). Comparing partitions. *Journal of Classification, "
    "2*(1), 193–218.",
    "MacKay, 1992": "MacKay, D. J. C. (1992). Bayesian interpolation. *Neural Computation, 4*(3), 415–447.",
    "MacKinnon & White, 1985": "MacKinnon, J. G., & White, H. (1985). Some heteroskedasticity-consistent covariance "
    "matrix estimators with improved finite sample properties. *Journal of Econometrics, 29*(3), 305–325.",
    "Mundlak, 1978": "Mundlak, Y. (1978). On the pooling of time series and cross section data. *Econometrica, 46*(1), "
    "69–85.",
    "Shih et al., 2010": CITATION,
    "Westfall & Young, 1993": "Westfall, P. H., & Young, S. S. (1993). *Resampling-based multiple testing: Examples "
    "and methods for p-value adjustment*. Wiley.",
}


def references_in(text: str) -> list[str]:
    return [reference for cited, reference in REFERENCES.items() if cited in text]


def unstyled(reference: str) -> str:
    return reference.replace("*", "")
