// Keeps `enfilade lsp` running for as long as the editor is open.

import { commands, window, workspace, type ExtensionContext, type LogOutputChannel } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { commandFrom, obstacle, runIn } from "./command";

const SETTING = "enfilade.path";

let client: LanguageClient | undefined;
/** Starts and stops take turns, so that quick changes to the setting cannot leave two servers. */
let pending = Promise.resolve();

export function activate(context: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel("Enfilade", { log: true });
  const restart = (): Promise<void> => {
    pending = pending
      .then(stop)
      .then(() => start(log))
      .catch((error: unknown) => {
        log.error(String(error));
      });
    return pending;
  };
  const onChange = workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration(SETTING)) void restart();
  });
  context.subscriptions.push(log, onChange);
  return restart();
}

export function deactivate(): Promise<void> {
  return pending.then(stop);
}

async function start(outputChannel: LogOutputChannel): Promise<void> {
  const command = commandFrom(workspace.getConfiguration().get(SETTING, ""));
  const reason = await obstacle(command);
  if (reason !== undefined) {
    void offerSetting(reason);
    return;
  }
  const server = { command, args: ["lsp"], options: runIn };
  const documentSelector = [{ language: "enfilade", scheme: "file" }];
  client = new LanguageClient("enfilade", "Enfilade", server, { documentSelector, outputChannel });
  await client.start();
}

async function stop(): Promise<void> {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.dispose();
}

async function offerSetting(reason: string): Promise<void> {
  const message = `${reason} Until then your rules are highlighted, but not checked.`;
  if (await window.showWarningMessage(message, "Set the path")) {
    await commands.executeCommand("workbench.action.openSettings", SETTING);
  }
}
