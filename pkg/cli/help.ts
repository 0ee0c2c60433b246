import { type Command, OPTIONS, optionsOf } from "./options.js";
import { columns } from "./terminal.js";

const indented = (lines: string[]) => lines.map((line) => `  ${line}\n`).join("");

export function generalHelp(commands: Command[]): string {
  return `rolefit: will this controller, at this release, work with this IAM set-up?
It reads files only: no AWS credentials, no network. \`collect\` alone runs your kubectl and aws.

Usage: rolefit COMMAND [OPTIONS]

Commands:
${columns(commands.map(({ name, summary }) => [name, summary]), "  ")}
Examples:
${indented(commands.slice(0, 5).flatMap(({ examples }) => examples.slice(0, 1)))}
\`rolefit COMMAND --help\` lists a command's options, and \`rolefit --version\` the catalog's date.
`;
}

export function commandHelp(command: Command): string {
  const [usual, ...others] = command.formats ?? [];
  const rows = optionsOf(command).map((name) => {
    const { short, value, help } = OPTIONS[name];
    const spelling = `${short ? `-${short},` : "   "} --${name} ${value ?? ""}`;
    return [spelling, name === "format" ? `${usual} (default), ${others.join(", ")}` : help];
  });
  return `${command.summary}

Usage: rolefit ${command.name} ${command.usage}

Options:
${columns(rows, "  ")}
Examples:
${indented(command.examples)}${command.exits ? `\nExit code: ${command.exits}\n` : ""}`;
}
