import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { ROOT } from "./build";

export const example = (name: string): string => readFileSync(join(ROOT, "examples", `${name}.json`), "utf8");

/** A Studio of its own, in an empty directory, and the ways in which a user works it. */
export class Studio {
  server?: ChildProcess;
  readonly file: string;
  readonly inspector: Locator;
  readonly panel: Locator;

  constructor(readonly page: Page, readonly directory: string) {
    this.file = join(directory, "agent.json");
    this.inspector = page.getByRole("complementary", { name: "Inspector" });
    this.panel = page.getByRole("tabpanel");
  }

  /** The server gets an empty environment, and so no key. */
  async open(text?: string): Promise<void> {
    mkdirSync(this.directory, { recursive: true });
    if (text !== undefined) writeFileSync(this.file, text);
    const server = spawn(join(ROOT, "bin/adk-run"), ["studio", "agent.json", "--port", "0"], { cwd: this.directory, env: {}, stdio: ["ignore", "pipe", "inherit"] });
    this.server = server;
    const [line] = await once(server.stdout, "data");
    await this.page.goto(JSON.parse(String(line)).url);
    await expect(this.inspector).toBeVisible();
  }

  button = (name: string, within: Locator | Page = this.page): Locator => within.getByRole("button", { name, exact: true });
  field = (name: string): Locator => this.inspector.getByLabel(name, { exact: true });
  node = (id: string): Locator => this.page.locator(`.react-flow__node[data-id="${id}"] .stage`);
  tab = (name: string): Promise<void> => this.page.getByRole("tab", { name }).click();
  section = (name: string): Promise<void> => this.page.getByRole("navigation").getByRole("button", { name: new RegExp(`^${name}\\b`) }).first().click();

  async menu(item: string): Promise<void> {
    await this.button("File").click();
    await this.page.getByRole("menuitem", { name: item, exact: true }).click();
  }

  import = (text: string, encoding?: BufferEncoding): Promise<void> =>
    this.page.locator("input[type=file]").setInputFiles({ name: "a.json", mimeType: "application/json", buffer: Buffer.from(text, encoding) });

  /** Adds a field to the last record in the inspector, which is the outermost. */
  async addField(name: string, within = this.inspector): Promise<void> {
    await this.button("Add field", within).last().click();
    await this.page.getByRole("menuitem", { name, exact: true }).click();
  }

  async rename(field: string, name: string): Promise<void> {
    await this.field(field).fill(name);
    await this.field(field).press("Enter");
  }

  async connect(from: string, to: string): Promise<void> {
    await this.node(from).locator(".source").hover();
    await this.page.mouse.down();
    await this.node(to).locator(".target").hover({ force: true });
    await this.page.mouse.up();
  }

  /** Saves, and returns what the file then holds. */
  async saved(): Promise<string> {
    const answered = this.page.waitForResponse("**/save");
    await this.page.keyboard.press("Control+s");
    expect((await answered).ok()).toBe(true);
    return readFileSync(this.file, "utf8");
  }
}

export const test = base.extend<{ studio: Studio }>({
  studio: async ({ page }, use, info) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    const studio = new Studio(page, info.outputPath("work"));
    await use(studio);
    studio.server?.kill();
    expect(errors).toEqual([]);
  },
});
