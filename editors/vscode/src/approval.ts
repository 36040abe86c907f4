import * as vscode from "vscode";
import {
  type LanguageClient,
  type MessageActionItem,
  MessageType,
  ShowMessageRequest,
  type ShowMessageRequestParams,
} from "vscode-languageclient/node";

import type { VirtualDocuments } from "./documents";
import { type Diff, filesWrittenNotification, saveFilesRequest, showDiffRequest } from "./protocol";
import type { StatusItem } from "./status";

/** The steps before a fix is written: saving its files, showing its diff, and asking. */
export class Approval {
  /** The diff on show, by the label of its tab. */
  private shown: { label: string; requested: boolean } | undefined;

  constructor(
    private readonly documents: VirtualDocuments,
    private readonly status: StatusItem,
  ) {}

  serve(client: LanguageClient): void {
    client.onRequest(saveFilesRequest, async ({ uris }) => ({ saved: await offerToSave(uris) }));
    client.onRequest(showDiffRequest, (diff) => this.showDiff(diff).then(() => null));
    client.onRequest(ShowMessageRequest.type, (params) => this.ask(params));
    client.onNotification(filesWrittenNotification, () => this.closeDiff());
  }

  private async showDiff({ title, requested, files }: Diff): Promise<void> {
    await this.closeDiff();
    const changes = files.map(({ uri, before, after }) => {
      const file = vscode.Uri.parse(uri);
      return [file, this.documents.add(file.path, before), this.documents.add(file.path, after)] as const;
    });
    const [first, ...others] = changes;
    if (first && others.length === 0) {
      const label = `${vscode.workspace.asRelativePath(first[0], false)}: ${title}`;
      this.shown = { label, requested };
      await vscode.commands.executeCommand("vscode.diff", first[1], first[2], label, { preview: false });
    } else {
      this.shown = { label: title, requested };
      await vscode.commands.executeCommand("vscode.changes", title, changes);
    }
  }

  private async closeDiff(): Promise<void> {
    const shown = this.shown;
    this.shown = undefined;
    if (shown) {
      // The tab of several files has no documented input type, and its label ends with their number.
      const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
      await vscode.window.tabGroups.close(tabs.filter((tab) => tab.label.startsWith(shown.label)));
    }
  }

  private async ask({ type, message, actions = [] }: ShowMessageRequestParams): Promise<MessageActionItem | null> {
    // VS Code hides a notification after some seconds, which is less than it takes to read a diff.
    const reminder = this.shown && this.status.remindOfQuestion();
    const answer = await notify(type, message, actions);
    reminder?.dispose();
    if (!answer && reminder && !this.shown?.requested) {
      await this.closeDiff();
    }
    return answer ?? null;
  }
}

function notify(type: MessageType, message: string, actions: MessageActionItem[]) {
  switch (type) {
    case MessageType.Error:
      return vscode.window.showErrorMessage(message, ...actions);
    case MessageType.Warning:
      return vscode.window.showWarningMessage(message, ...actions);
    default:
      return vscode.window.showInformationMessage(message, ...actions);
  }
}

async function offerToSave(uris: string[]): Promise<boolean> {
  const files = uris.map((uri) => vscode.Uri.parse(uri));
  const names = files.map((file) => vscode.workspace.asRelativePath(file)).join(", ");
  const detail = "The fix is written to disk and verified there.";
  if (!(await vscode.window.showWarningMessage(`Save ${names} first?`, { modal: true, detail }, "Save and Continue"))) {
    return false;
  }
  const documents = await Promise.all(files.map((file) => vscode.workspace.openTextDocument(file)));
  const saved = await Promise.all(documents.map((document) => document.save()));
  return saved.every(Boolean);
}
