"""How to cite glyphmill and the two papers that it builds on. CITATION.cff says the same."""

from glyphmill.version import __version__

BIBTEX = f"""\
@misc{{glyphmill,
  title = {{glyphmill}},
  author = {{{{The glyphmill authors}}}},
  note = {{Software, version {__version__}}}
}}
"""
BIBTEX += """
@inproceedings{sun2021omniprint,
  title = {{OmniPrint}: A Configurable Printed Character Synthesizer},
  author = {Sun, Haozhe and Tu, Wei-Wei and Guyon, Isabelle},
  booktitle = {Thirty-fifth Conference on Neural Information Processing Systems Datasets and Benchmarks Track (Round 1)},
  year = {2021},
  url = {https://openreview.net/forum?id=R07XwJPmgpl}
}

@article{krishnan2016generating,
  title = {Generating Synthetic Data for Text Recognition},
  author = {Krishnan, Praveen and Jawahar, C. V.},
  journal = {arXiv preprint arXiv:1608.04224},
  year = {2016},
  url = {https://arxiv.org/abs/1608.04224}
}
"""  # noqa: E501
