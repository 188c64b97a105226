"""A recipe with --template as a source of samples."""

from glyphmill.dataset.manifest import Manifest
from glyphmill.dataset.sources.synthesis import Synthesis
from glyphmill.page_layout.sampler import PageSampler


class PageSynthesis(Synthesis):
    sampler: PageSampler
    _sampler_type = PageSampler

    def manifest(self) -> Manifest:
        templates = [own.described() for own in self.sampler.templates.values()]
        manifest = super().manifest() | {"templates": templates}
        if records := self.sampler.records:
            manifest["records"] = {"name": records.path.name, "sha256": records.sha256, "count": len(records)}
        if masks := next((own.masks for own in self.sampler.templates.values() if own.masks), None):
            manifest["masks_sha256"] = masks.sha256
        return manifest
