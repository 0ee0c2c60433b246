// Turns what the page holds into a call of the library.

import { type CheckCall, check, controllers, type Input } from "rolefit";

export interface Settings {
  values: Record<string, string>;
  features: Record<string, boolean>;
}

/** The `Call` of `web/src/workspace/mod.rs`. */
export interface PageCall {
  files: Input[];
  controller: string | null;
  /** The values that mean the same to every controller. */
  values: Settings["values"];
  /** By the controller's id. Those under "" are for any controller that has them. */
  settings: Record<string, Settings>;
  /** No pass may be shown. */
  isProvisional: boolean;
}

const SHARED_VALUES = ["partition", "account", "region", "clusterName"];

/** The page keeps more about a file than the library takes. */
export function inputsOf(files: Input[]): Input[] {
  return files.map(({ name, text, as, discovered }) => ({ name, text, as, discovered }));
}

function only<T>(ids: string[], map: Record<string, T> = {}): Record<string, T> {
  return Object.fromEntries(Object.entries(map).filter(([id]) => ids.includes(id)));
}

/** The settings of the controllers with these ids, and of no other. */
export function settingsFor({ values, settings }: PageCall, ids: string[]): Settings {
  const known = settings[""] ? controllers().filter(({ id }) => ids.includes(id)) : [];
  const any = {
    values: only([...SHARED_VALUES, ...known.flatMap((it) => it.values.map(({ id }) => id))], settings[""]?.values),
    features: only(known.flatMap((it) => it.features.map(({ id }) => id)), settings[""]?.features),
  };
  const all = [any, ...ids.flatMap((id) => settings[id] ?? []), { values, features: {} }];
  return {
    values: Object.fromEntries(all.flatMap((it) => Object.entries(it.values).map(([id, value]) => [id, value.trim()]))),
    features: Object.assign({}, ...all.map((it) => it.features)),
  };
}

export const idOf = (controller: string) => controller.replace(/@.*/, "");

export function checkCall(page: PageCall): CheckCall {
  const call = { inputs: inputsOf(page.files), controller: page.controller ?? undefined, values: page.values, workspace: true };
  if (Object.keys(page.settings).length === 0) return call;
  // Only a first check tells whose settings apply.
  const ids = call.controller ? [idOf(call.controller)] : check(call).targets.map(({ controller }) => controller);
  return { ...call, ...settingsFor(page, ids) };
}
