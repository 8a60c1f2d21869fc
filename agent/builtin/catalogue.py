"""Resolves the name of a built-in model, and gets its file onto the disk."""

import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from saywell.app.system.errors import SaywellError
from saywell.app.system.models import hub
from saywell.app.system.paths import expanded
from saywell.resources import read_text

AUTO = "auto"
PREFERRED_QUANTS = ("Q4_K_M", "Q4_0", "Q8_0")  # llama.cpp's own default first

_HUB_NAME = re.compile(r"(?P<repo>[^/]+/[^/:]+)(/(?P<file>.+\.gguf)|:(?P<quant>[\w.-]+))?", re.IGNORECASE)
_SHARD = re.compile(r"-(\d{5})-of-(\d{5})\.gguf$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class CatalogueModel:
    """A model of resources/models.toml, which is converted from its publisher's checkpoint."""

    name: str
    label: str
    repo: str
    min_cores: int
    min_memory_gb: float

    def locate(self, progress: hub.OnProgress) -> Path:
        def make(sources: Path, draft: Path, meter: hub.ProgressMeter) -> None:
            from saywell.agent.builtin.convert import FILES, convert
            from saywell.app.system.models.checkpoint import converting

            for name in FILES:
                hub.fetch(self.repo, name, progress, into=sources)
            with converting(self.repo):
                convert(sources, draft, meter)

        return hub.convert_once(self._file, make, progress, self.label)

    def missing(self) -> hub.MissingModel | None:
        return hub.missing_conversion(self._file, self.repo, self.label, self.locate)

    @property
    def _file(self) -> str:
        return f"{self.name}-q8_0.gguf"


@dataclass(frozen=True, slots=True)
class LocalModel:
    """A GGUF file of the user's. Any name that is no other kind of model is taken for one."""

    path: Path

    @property
    def label(self) -> str:
        return _title(self.path.name)

    def locate(self, progress: hub.OnProgress) -> Path:
        if not self.path.is_file():
            names = ", ".join(model.name for model in catalogue())
            raise SaywellError(
                f"There is no built-in model “{self.path}”. Name {AUTO}, {names}, a GGUF file, "
                "or a GGUF repository on the hub as owner/name."
            )
        return self.path.absolute()

    def missing(self) -> None:
        return None


@dataclass(frozen=True, slots=True)
class HubModel:
    """A GGUF repository on the hub, with one of its files or quantizations if the user named one."""

    repo: str
    filename: str = ""
    quant: str = ""

    @property
    def label(self) -> str:
        return _title(self.filename) or f"{self.repo.partition('/')[2]} {self.quant}".strip()

    def locate(self, progress: hub.OnProgress) -> Path:
        if self.filename:
            first, *_ = [hub.fetch(self.repo, shard, progress) for shard in _shards(self.filename)]
            return first
        choice = hub.repo_folder(self.repo) / self._choice_file
        remembered = choice.read_text("utf-8") if choice.is_file() else ""
        filename = remembered or self._choose(hub.list_files(self.repo))
        path = HubModel(self.repo, filename).locate(progress)
        if not remembered:
            with suppress(OSError):  # the model may have filled the disk, and is no worse for that
                choice.write_text(filename, "utf-8")
        return path

    def missing(self) -> hub.MissingModel | None:
        return hub.missing_file(self.repo, self.filename or self._choice_file, self.label, self.locate)

    @property
    def _choice_file(self) -> str:
        """Names the file that was chosen, so that later starts need not ask the hub what it holds."""
        return f".choice-{self.quant.upper()}"

    def _choose(self, names: list[str]) -> str:
        # An "mmproj" file is a model's image encoder, and no model by itself.
        models = sorted({_shards(n)[0] for n in names if n.lower().endswith(".gguf") and "mmproj" not in n})
        if not models:
            raise SaywellError(
                f"{self.repo} holds no GGUF file. Name a conversion of it; those usually end in -GGUF."
            )
        for quant in [self.quant] if self.quant else PREFERRED_QUANTS:
            ending = re.compile(rf"(^|[-._/]){re.escape(quant)}([-./]|$)", re.IGNORECASE)
            if matches := [name for name in models if ending.search(name)]:
                return min(matches, key=len)
        if len(models) == 1 and not self.quant:
            return models[0]
        raise SaywellError(f"Name one of the files of {self.repo}, as owner/name/file: {', '.join(models)}.")


BuiltinModel = CatalogueModel | LocalModel | HubModel


def catalogue() -> list[CatalogueModel]:
    return [CatalogueModel(**entry) for entry in tomllib.loads(read_text("models.toml"))["chat"]]


def cores() -> int:
    """Real cores that this process may use: llama.cpp gains nothing from hyper-threads."""
    physical = psutil.cpu_count(logical=False) or psutil.cpu_count() or 1
    process = psutil.Process()
    return min(physical, len(process.cpu_affinity())) if hasattr(process, "cpu_affinity") else physical


def best_for(cores: int, memory_gb: float) -> CatalogueModel:
    fitting = [
        model for model in catalogue() if cores >= model.min_cores and memory_gb >= model.min_memory_gb
    ]
    return fitting[-1]


def resolve(name: str) -> BuiltinModel:
    """Contacts no one and never fails: a wrong name is reported when the model is located."""
    name = name.strip()
    if name.lower() in (AUTO, ""):
        return best_for(cores(), psutil.virtual_memory().total / 1e9)
    for model in catalogue():
        if name.lower() in (model.name, model.repo.lower()):
            return model
    path = expanded(name)
    on_hub = _HUB_NAME.fullmatch(name)
    if on_hub and hub.is_repo(on_hub["repo"]) and not on_hub["repo"].endswith(".gguf") and not path.exists():
        return HubModel(on_hub["repo"], on_hub["file"] or "", on_hub["quant"] or "")
    return LocalModel(path)


def _shards(filename: str) -> list[str]:
    """Every file of a model that is split into several. llama.cpp is given the first."""
    match = _SHARD.search(filename)
    if match is None:
        return [filename]
    stem, count = filename[: match.start()], match[2]
    return [f"{stem}-{index:05}-of-{count}.gguf" for index in range(1, max(int(count), 1) + 1)]


def _title(filename: str) -> str:
    return _SHARD.sub("", Path(filename).name).removesuffix(".gguf")
