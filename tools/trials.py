"""The product's session on a real release, with a memory of every answer."""

import hashlib
import pickle

from portable.targets import families
from portable.targets.survey.session import Session
from tools import builds


class Remembering(Session):
    """A job is known by its content. Its release is installed and started only for a new one."""

    def __init__(self, release, devices, purpose, fresh=False):
        self.family = families.named(release.partition("==")[0])
        super().__init__("", self.family.trial().driver, devices, builds.ENVIRONMENT)
        self._release = release
        self._path = builds.CACHE / purpose / f"{release}.pickle"
        is_known = self._path.exists() and not fresh
        self._known = pickle.loads(self._path.read_bytes()) if is_known else {}

    def __exit__(self, *_):
        self.close()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        partial = self._path.with_name(f"{self._path.name}.new")
        partial.write_bytes(pickle.dumps(self._known))
        partial.replace(self._path)

    def ask(self, job, identity=None):
        """A job that names a file by its path needs an `identity` of the file's content."""
        key = hashlib.sha256(identity or job.line()).digest()
        if key not in self._known:
            self.python = builds.python_with(self._release)
            self._known[key] = super().ask(job)
        return self._known[key]
