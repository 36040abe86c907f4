import type { Locator, Page } from "playwright-core";

import { retry } from "./wait";

/** What a user does in a VS Code window. */
export class Workbench {
  constructor(readonly page: Page) {}

  async command(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  async open(file: string, line = 1, column = 1): Promise<void> {
    const name = file.replace(/.*\//, "");
    await this.quickOpen(`${file}:${line}:${column}`, name);
    await this.page.locator(`.monaco-editor.focused[data-uri$="${file}"]`).waitFor();
  }

  /** Picks from a list that is already open. */
  async pick(text: string, options?: { timeout: number }): Promise<void> {
    await this.find(".quick-input-list .monaco-list-row", text).first().click(options);
  }

  /** Shows the hover at the cursor, and waits for it to hold the text. */
  async hover(text: string): Promise<Locator> {
    const hover = this.find(".monaco-hover", text).first();
    await retry(async (options) => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+K");
      await this.page.keyboard.press("Control+I");
      await hover.waitFor(options);
    });
    return hover;
  }

  async quickFix(title: string): Promise<void> {
    await retry(async (options) => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
      const row = this.find(".action-widget .monaco-list-row", title).first();
      await row.waitFor(options);
      // The menu ignores clicks until the mouse has moved over it.
      await row.hover({ ...options, force: true });
      await row.click(options);
    });
  }

  /** Waits for a notification in the notification centre, since a toast hides itself after a while. */
  async notification(text: string | RegExp): Promise<Locator> {
    const found = this.find(".notifications-center .monaco-list-row", text).first();
    await retry(async (options) => {
      if (!(await this.find(".notifications-center").isVisible())) {
        await this.page.locator("#status\\.notifications").click(options);
      }
      await found.waitFor(options);
    });
    return found;
  }

  /** Answers a notification, or with no button dismisses it, and returns its text. */
  async answer(text: string | RegExp, button?: string): Promise<string> {
    const notification = await this.notification(text);
    const message = await notification.innerText();
    await notification.hover();
    await notification.getByRole("button", { name: button ?? "Clear Notification" }).first().click();
    return message;
  }

  /** The visible elements that match a selector and hold a text. */
  find(selector: string, hasText?: string | RegExp): Locator {
    return this.page.locator(selector, { hasText }).filter({ visible: true });
  }

  private async quickOpen(query: string, row: string): Promise<void> {
    await retry(async (options) => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(query, options);
      await this.pick(row, options);
    });
  }
}
