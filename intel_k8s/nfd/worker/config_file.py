"""The config file, read again at each pass. While it is broken, the last good one holds."""

import logging
import os
import time

from intel_k8s.base import logs
from intel_k8s.base.errors import SetupError
from intel_k8s.host.machine import Host
from intel_k8s.nfd.features.settings import ConfigSettings
from intel_k8s.nfd.worker.metrics import CONFIG_STALE

log = logging.getLogger(__name__)

SHORTEST_INTERVAL = 1.0
SAVING_SECONDS = 0.3  # an editor may empty or remove the file before it writes the new one


class ConfigFile:
    def __init__(self, settings: ConfigSettings, host: Host) -> None:
        """Raises SetupError, because at the start there is no good config to fall back on."""
        self._settings = settings
        self._host = host
        self._problems = logs.ProblemLog(log)
        self._sets_verbosity = False
        self._load(settings.read_config(host))

    def directories(self) -> set[str]:
        """Where a change would show. The file may be a link, as it is in a ConfigMap's volume."""
        holder, path = self._settings.locate_config(self._host)
        return holder.watched_directories(map(os.path.dirname, (path, holder.resolve(path) or path)))

    def reload(self) -> None:
        holder, path = self._settings.locate_config(self._host)
        if (entry := holder.stat(path)) and entry.kind == "device":  # a pipe can be read only once
            return
        problems = []
        try:
            content = self._settings.read_config(self._host)
            if self._content and not content:
                time.sleep(SAVING_SECONDS)
                content = self._settings.read_config(self._host)
            if content != self._content:
                self._load(content)
                log.info("reloaded the config from %s", path)
        except SetupError as error:
            problems.append(f"keeping the last good config: {error.cause}; {error.fix}")
        self._problems.report(problems, "file")
        CONFIG_STALE.set(len(problems))

    def _load(self, content: bytes | None) -> None:
        self.config, warnings = self._settings.parse_config(content)
        self._content = content
        self.interval = self.config.core.sleep_interval
        if 0 < self.interval < SHORTEST_INTERVAL:
            warnings.append(f"a sleep interval of {self.interval:g} s is too short, so it is 1 s")
            self.interval = SHORTEST_INTERVAL
        self._problems.report(warnings, "keys")
        self._apply_verbosity(self.config.core.klog.get("v") or "")

    def _apply_verbosity(self, level: str) -> None:
        """Of klog's settings only `v` means anything here, and the flag wins over it."""
        if "v" not in self._settings.model_fields_set and (level or self._sets_verbosity):
            logs.set_verbosity(int(level[:9]) if level.isdecimal() else 0)
            self._sets_verbosity = bool(level)
