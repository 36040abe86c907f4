import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";

import { type Fact, type Route, routesRequest, type Site } from "./protocol";
import type { Server } from "./server";

type Node =
  | { kind: "site"; id: string; site: Site }
  | { kind: "route"; id: string; route: Route }
  | { kind: "fact"; id: string; fact: Fact };

/** The Routes view: sites, if there are several, then routes, then what crawlers get from each. */
export class RoutesView implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  // VS Code asks for children only while the view is visible, so a hidden one costs nothing.
  private readonly view: vscode.TreeView<Node>;

  constructor(private readonly server: Server) {
    this.view = vscode.window.createTreeView("geo.routes", { treeDataProvider: this, showCollapseAll: true });
  }

  refresh(): void {
    this.changed.fire();
  }

  async getChildren(node?: Node): Promise<Node[]> {
    switch (node?.kind) {
      case undefined:
        return this.roots();
      case "site":
        return routesOf(node.site);
      case "route":
        return node.route.facts.map((fact) => ({ kind: "fact", id: `${node.id} ${fact.name}`, fact }));
      case "fact":
        return [];
    }
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const row = rowOf(node);
    // The id keeps a row expanded from one refresh to the next.
    row.id = node.id;
    return row;
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }

  private async roots(): Promise<Node[]> {
    const client = this.server.client;
    const sites = client ? (await client.sendRequest(routesRequest, {})).sites : [];
    this.view.message = !client
      ? "The server is not running."
      : sites.every((site) => site.routes.length === 0)
        ? "No routes were found. They are read from Next.js App Router and static HTML sites."
        : undefined;
    return sites.length === 1 ? sites.flatMap(routesOf) : sites.map((site) => ({ kind: "site", id: site.uri, site }));
  }
}

function routesOf(site: Site): Node[] {
  return site.routes.map((route) => ({ kind: "route", id: `${site.uri} ${route.path}`, route }));
}

function rowOf(node: Node): vscode.TreeItem {
  switch (node.kind) {
    case "site":
      return siteRow(node.site);
    case "route":
      return routeRow(node.route);
    case "fact":
      return factRow(node.fact);
  }
}

function siteRow({ name, framework }: Site): vscode.TreeItem {
  const row = new vscode.TreeItem(name, vscode.TreeItemCollapsibleState.Expanded);
  row.description = framework;
  row.iconPath = new vscode.ThemeIcon("globe");
  return row;
}

// By the first word of a route's summary, or the second after "probably".
const routeIcons = new Map([
  ["indexable", "eye"],
  ["noindex", "eye-closed"],
  ["disallowed", "circle-slash"],
  ["redirects", "arrow-right"],
]);

function routeRow({ path, summary, facts, location }: Route): vscode.TreeItem {
  const title = facts.find((fact) => fact.name === "title" && fact.known && fact.text !== "none");
  const row = new vscode.TreeItem(path, facts.length > 0 ? vscode.TreeItemCollapsibleState.Collapsed : undefined);
  row.description = title ? `${summary} · ${title.text}` : summary;
  // A plain string, so that a site's text is never read as Markdown.
  row.tooltip = [`${path}: ${summary}`, ...facts.map((fact) => `${fact.name}: ${fact.text}`)].join("\n");
  row.iconPath = new vscode.ThemeIcon(routeIcons.get(summary.replace(/^probably /, "").replace(/ .*/, "")) ?? "circle-large-outline");
  row.command = goTo(location);
  return row;
}

function factRow({ name, text, provenance, reasons, location }: Fact): vscode.TreeItem {
  const row = new vscode.TreeItem(`${name}: ${text}`);
  row.description = provenance;
  row.tooltip = [`${name}: ${text}`, `provenance: ${provenance}`, ...reasons].join("\n");
  row.command = goTo(location);
  return row;
}

function goTo(location: Location | null): vscode.Command | undefined {
  if (!location) {
    return undefined;
  }
  const { line, character } = location.range.start;
  const selection = new vscode.Range(line, character, line, character);
  return { title: "Go to Source", command: "vscode.open", arguments: [vscode.Uri.parse(location.uri), { selection }] };
}
