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
    // The id keeps a row expanded from one refresh to the next.
    return { id: node.id, ...rowOf(node) };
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
      return {
        label: node.site.name,
        description: node.site.framework,
        iconPath: new vscode.ThemeIcon("globe"),
        collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
      };
    case "route":
      return routeRow(node.route);
    case "fact":
      return factRow(node.fact);
  }
}

// By the first word of a route's summary.
const routeIcons = new Map([
  ["indexable", "eye"],
  ["noindex", "eye-closed"],
  ["disallowed", "circle-slash"],
  ["redirects", "arrow-right"],
]);

function routeRow({ path, summary, facts, location }: Route): vscode.TreeItem {
  const title = facts.find((fact) => fact.name === "title");
  const hasTitle = title?.known && title.text !== "none";
  return {
    label: path,
    description: hasTitle ? `${summary} · ${title.text}` : summary,
    // A plain string, so that a site's text is never read as Markdown.
    tooltip: [`${path}: ${summary}`, ...facts.map((fact) => `${fact.name}: ${fact.text}`)].join("\n"),
    iconPath: new vscode.ThemeIcon(routeIcons.get(/^\w*/.exec(summary)?.[0] ?? "") ?? "circle-large-outline"),
    collapsibleState: facts.length > 0 ? vscode.TreeItemCollapsibleState.Collapsed : undefined,
    command: goTo(location),
  };
}

function factRow({ name, text, provenance, reasons, location }: Fact): vscode.TreeItem {
  return {
    label: `${name}: ${text}`,
    description: provenance,
    tooltip: [`${name}: ${text}`, `provenance: ${provenance}`, ...reasons].join("\n"),
    command: goTo(location),
  };
}

function goTo(location: Location | null): vscode.Command | undefined {
  if (!location) {
    return undefined;
  }
  const { line, character } = location.range.start;
  const selection = new vscode.Range(line, character, line, character);
  return { title: "Go to Source", command: "vscode.open", arguments: [vscode.Uri.parse(location.uri), { selection }] };
}
