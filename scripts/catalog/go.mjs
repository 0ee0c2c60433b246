// Follows calls through Go source as gofmt lays it out, where a line's indentation gives the blocks around it.

/**
 * A call of AWS's API. It is `certain` where every run that does not fail makes it. Otherwise `fields` has the settings
 * that the outermost condition around it tests, if it tests any.
 * @typedef {{ operation: string, certain: boolean, fields: string[] }} Call
 */

const OPERATION = /\b(?:sdkapi|[cC]lient|conn)\.([A-Z]\w+?)(?:Pages)?(?:WithContext)?\(|\.New([A-Z]\w+)Paginator\(/g;
const BRANCH = /^(?:\} else|if |switch |case |default:|for .*\brange\b)/;

/** The lines of each function, by its name. @param {string} source */
export function functions(source) {
  const found = source.matchAll(/^func (?:\([^)]*\) )?(\w+)[[(](?:.*\}$|[^]*?^\}$)/gm);
  const bodies = new Map([...found].map(([text, name = ""]) => [name, text.split("\n").slice(1)]));
  for (const [, alias = "", name = ""] of source.matchAll(/^(?:var |\t)(\w+)\s+= \w+\.(\w+)$/gm)) {
    const body = bodies.get(name);
    if (body && !bodies.has(alias)) bodies.set(alias, body);
  }
  return bodies;
}

/**
 * The calls that a function makes, itself or through others.
 * @param {Map<string, string[]>} bodies @param {string} root
 * @param {(condition: string) => string[]} fieldsIn the settings that must be set, or changed, for a condition to hold
 */
export function callsFrom(bodies, root, fieldsIn) {
  /** @type {Call[]} */
  const calls = [];
  const seen = new Set();
  /** @param {string} name @param {Omit<Call, "operation">} caller How the function itself is reached. */
  const visit = (name, caller) => {
    const key = JSON.stringify([name, caller]);
    if (seen.has(key)) return;
    seen.add(key);
    /** @type {string[]} */
    const headers = [];
    let mayHaveReturned = false;
    for (const line of bodies.get(name) ?? []) {
      const text = line.trim();
      if (text === "" || text.startsWith("//")) continue;
      headers.length = line.search(/[^\t]/);
      const conditions = headers.filter((header) => BRANCH.test(header));
      const here = {
        certain: caller.certain && conditions.length === 0 && !mayHaveReturned && !text.startsWith("} else"),
        fields: [caller.fields, ...conditions.map(fieldsIn)].find((fields) => fields.length > 0) ?? [],
      };
      for (const [, method, paginated = ""] of text.matchAll(OPERATION)) calls.push({ operation: method ?? paginated, ...here });
      for (const [, callee = ""] of text.matchAll(/(?<!sdkapi\.|[cC]lient\.|conn\.)\b(\w+)\(/g)) if (bodies.has(callee)) visit(callee, here);
      // A root leaves early only to wait, or to fail.
      mayHaveReturned ||= name !== root && text.startsWith("return") && conditions.some((header) => !/\berr\b/.test(header));
      headers.push(text);
    }
  };
  visit(root, { certain: true, fields: [] });
  return calls;
}
