// An identity as a row of the picture: its pod, its service account, its role and its policies.

import type { Identity, Link, LinkKind } from "rolefit";

/** From the gravest. */
export const STATES = ["broken", "guessed", "not seen", "verified"] as const;
export type State = (typeof STATES)[number];

export const COLUMNS: { title: string; kinds: LinkKind[] }[] = [
  { title: "Pod", kinds: ["pod"] },
  { title: "Service account", kinds: ["service-account"] },
  { title: "Role", kinds: ["role", "binding", "trust"] },
  { title: "Policies", kinds: ["policies"] },
];

export interface Node {
  name: string;
  /** The state of the link that leads into it. */
  state: State;
  /** The state in words, with the link that it is of. */
  detail: string;
  /** The index in the chain of the link whose line tells most. */
  link: number | undefined;
}

export interface Row {
  /** The index among the report's identities. */
  identity: number;
  nodes: Node[];
}

function stateOf({ state, evidence }: Link): State {
  if (state === "broken") return "broken";
  if (evidence === "guessed") return "guessed";
  return state === "sound" ? "verified" : "not seen";
}

const rank = (state: State) => STATES.indexOf(state);

function nodeOf(identity: Identity, kinds: LinkKind[]): Node {
  const [own] = kinds;
  const links = kinds.flatMap((kind) => identity.chain.filter((link) => link.kind === kind));
  const gravest = links.toSorted((one, other) => rank(stateOf(one)) - rank(stateOf(other)))[0];
  const state = gravest ? stateOf(gravest) : "not seen";
  const names: Partial<Record<LinkKind, string>> = {
    role: identity.role,
    "service-account": [identity.namespace, identity.serviceAccount].filter(Boolean).join("/"),
  };
  const name = (own && names[own]) || links.find(({ kind }) => kind === own)?.name || "";
  let detail = gravest && gravest.kind !== own ? `${gravest.kind} ${state}` : state;
  if (own === "role" && state === "verified" && links.some(({ evidence }) => evidence === "stated")) detail = "as you stated";
  if (own === "policies" && state === "not seen" && !identity.target) detail = "wiring only";
  const placed = [gravest, ...links].find((link) => link?.location);
  return {
    name: name.replaceAll("`", ""),
    state,
    detail,
    link: placed && identity.chain.indexOf(placed),
  };
}

/** What needs attention comes first. */
export function rowsOf(identities: Identity[], indexes: number[]): Row[] {
  const rows = indexes.flatMap((index) => {
    const identity = identities[index];
    return identity ? { identity: index, nodes: COLUMNS.map(({ kinds }) => nodeOf(identity, kinds)) } : [];
  });
  const urgency = ({ nodes }: Row) => Math.min(rank("not seen"), ...nodes.map(({ state }) => rank(state)));
  const name = ({ nodes }: Row) => nodes[1]?.name ?? "";
  return rows.toSorted((one, other) => urgency(one) - urgency(other) || name(one).localeCompare(name(other)));
}
