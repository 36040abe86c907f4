// Photographs both editors at work on the demo site.
// Neovim runs in VS Code's terminal, so one browser serves for both.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import * as path from "node:path";

import { CodeServer, onPath, quietSettings } from "./code-server";
import { Workbench } from "./workbench";

const images = "out/screenshots";

async function photographVSCode(window: Workbench): Promise<void> {
  const shoot = (name: string) => window.page.screenshot({ path: `${images}/vscode-${name}.png` });
  await window.find(".statusbar-item", /GEO \d/).waitFor();
  await window.command("Focus on Routes View");
  await window.find(".pane-header", "tidewater").click();
  await window.find(".monaco-list-row", "/pricing").locator(".monaco-tl-twistie").click();

  await window.open("app/pricing/page.tsx", 8, 22);
  await window.find(".codelens-decoration", "Pricing").waitFor();
  await window.hover("exact");
  await shoot("hover");

  await window.quickFix("(guarded)");
  await window.find(".monaco-diff-editor .line-delete").first().waitFor();
  await window.find(".notification-toast", "next dev").waitFor();
  await shoot("fix");
  await window.command("Notifications: Clear All Notifications");
}

async function photographNeovim(window: Workbench): Promise<void> {
  const { keyboard } = window.page;
  const terminal = window.find(".xterm-screen");
  const see = (text: string) => window.find(".xterm-rows", text).waitFor();
  const shoot = (name: string) => terminal.screenshot({ path: `${images}/neovim-${name}.png` });
  await window.command("View: Toggle Primary Side Bar Visibility");
  await window.command("Terminal: Create New Terminal in Editor Area");
  await see("Pricing | Tidewater");

  await terminal.click();
  await keyboard.type("8G0ffK");
  await see("exact");
  await shoot("hover");

  await keyboard.type("lgra");
  await see("(guarded)");
  await shoot("actions");
  await keyboard.type("1\n");
  await see("next dev");
  await shoot("fix");
}

async function main(): Promise<void> {
  const code = new CodeServer();
  try {
    const site = `${code.dir}/tidewater`;
    cpSync("../../testdata/demo", site, { recursive: true });
    mkdirSync(images, { recursive: true });
    const initLua = `${code.dir}/init.lua`;
    const lines = [
      `vim.opt.runtimepath:prepend(${JSON.stringify(path.resolve("../.."))})`,
      "vim.lsp.enable('geo')",
      "vim.o.number, vim.o.termguicolors, vim.o.winborder = true, true, 'rounded'",
    ];
    writeFileSync(initLua, lines.join("\n"));
    code.writeSettings("User", {
      ...quietSettings,
      "workbench.colorTheme": "Default Dark Modern",
      "editor.hover.above": false,
      "breadcrumbs.enabled": false,
      "terminal.integrated.profiles.linux": {
        nvim: { path: onPath("nvim"), args: ["--clean", "-u", initLua, "app/pricing/page.tsx"] },
      },
      "terminal.integrated.defaultProfile.linux": "nvim",
      "terminal.integrated.enableKittyKeyboardProtocol": false,
      "terminal.integrated.gpuAcceleration": "off",
      "terminal.integrated.shellIntegration.enabled": false,
    });
    const window = new Workbench(await code.open(site, { width: 1180, height: 680 }, "--disable-workspace-trust"));
    await photographVSCode(window);
    await photographNeovim(window);
  } finally {
    await code.cleanUp();
  }
}

void main();
