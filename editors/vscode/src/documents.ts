import * as vscode from "vscode";

const scheme = "geo";

/** Read-only documents for text that is in no file: the two sides of a diff, and a run's evidence. */
export class VirtualDocuments implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private count = 0;
  private readonly subscriptions = [
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.query) ?? "",
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === scheme && this.texts.delete(uri.query)),
  ];

  /** The path gives the document its name and language. Each URI is new, since VS Code keeps what it has read. */
  add(path: string, text: string): vscode.Uri {
    const query = String(++this.count);
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme, path, query });
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }
}
