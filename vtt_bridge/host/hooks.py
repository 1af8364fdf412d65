"""A campaign's pluggy manager: checking hook implementations, and listing them in running order."""

import inspect
from collections.abc import Iterable, Mapping
from types import SimpleNamespace

import pluggy

from vtt_bridge.host.errors import CampaignError
from vtt_bridge.kernel.names import unknown
from vtt_bridge.kernel.plugin import PROJECT, HookSpec, Plugin
from vtt_bridge.kernel.rules import Implementation, Owned

_spec = pluggy.HookspecMarker(PROJECT)


def implementations(plugins: Mapping[str, Plugin], specs: Iterable[HookSpec]) -> dict[str, list[Implementation]]:
    """For each hook, what to call. The kernel calls them one at a time, first registered first."""
    by_name = {spec.__name__: _spec(spec) for spec in specs}
    manager = pluggy.PluginManager(PROJECT)
    for name, plugin in plugins.items():
        manager.register(plugin, name)
    found: dict[str, list[Implementation]] = {hook: [] for hook in by_name}
    # Checked before the specs are added, so that these messages come ahead of pluggy's terser ones.
    for hook, caller in vars(manager.hook).items():
        for each in caller.get_hookimpls():
            if hook in by_name:
                found[hook].append(_checked(each, by_name[hook]))
            elif not each.optionalhook:
                raise CampaignError(f"in the plugin {each.plugin_name}, {unknown('hook', hook, by_name)}")
    manager.add_hookspecs(SimpleNamespace(**by_name))  # type: ignore[arg-type]
    return found


def _checked(found: pluggy.HookImpl, spec: HookSpec) -> Implementation:
    where = f"in the plugin {found.plugin_name}, the hook {spec.__name__}"
    function = found.function
    if found.wrapper or found.hookwrapper or inspect.isgeneratorfunction(function):
        raise CampaignError(f"{where} cannot be a wrapper or use yield; return its adjustments instead")
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise CampaignError(f"{where} cannot be async; use a plain def")
    if found.tryfirst or found.trylast:
        raise CampaignError(f"{where} cannot use tryfirst or trylast; set the order with plugins = [...]")
    offered = list(inspect.signature(spec).parameters)
    wanted = inspect.signature(function).parameters
    for name, argument in wanted.items():
        if argument.kind not in (argument.POSITIONAL_OR_KEYWORD, argument.POSITIONAL_ONLY):
            raise CampaignError(f"{where} cannot take {name} with * or as keyword-only; use plain arguments")
        if name not in offered:
            raise CampaignError(f"{where}: {unknown('argument', name, offered)}")
    return Implementation(Owned(found.plugin_name, function), tuple(wanted))
