// Finds the `enfilade` command, and says what is wrong if it cannot serve.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";

/** Windows looks for a command in the current folder first, so that must not be the workspace. */
export const runIn = { cwd: homedir() };

/** Windows' "Copy as path" adds quotation marks, and only a shell knows what `~` means. */
export function commandFrom(setting: string): string {
  const path = setting.trim().replace(/^"(.*)"$/, "$1");
  return path.replace(/^~(?=[/\\])/, () => homedir()) || "enfilade";
}

/** Why the command cannot be a language server, or nothing if it can. */
export async function obstacle(command: string): Promise<string | undefined> {
  try {
    await promisify(execFile)(command, ["lsp", "--help"], { ...runIn, timeout: 30_000 });
    return undefined;
  } catch (error) {
    const isMissing = error instanceof Error && "code" in error && error.code === "ENOENT";
    return isMissing
      ? `The command "${command}" was not found. Install Enfilade, or say where it is.`
      : `"${command} lsp" would not run. Check that this is the Enfilade command, and up to date.`;
  }
}
