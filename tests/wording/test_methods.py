from core.wording.methods import methods_paragraph


def test_the_methods_paragraph_follows_the_settings(small_search, published_search):
    recommended, published = methods_paragraph(small_search), methods_paragraph(published_search)
    assert all(words in recommended for words in ("24 simulated students", "seed 0", "τ = 6 s", "mixtures", "BIC"))
    assert all(words in published for words in ("Stepwise-HMM-Cluster", "2 to 5", "24 candidate", "adjusted R²"))
