// Nothing that was typed is lost, and nothing out of date is shown as current.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { example, Studio, test } from "./studio";

const bikeShop = example("bike-shop");
const theirs = bikeShop.replace('"bike-shop"', '"theirs"');

const comeBack = (page: Page): Promise<boolean> => page.evaluate(() => dispatchEvent(new Event("focus")));

test("a change on disk shows, and undoing its loading gives no leave to overwrite it", async ({ studio, page }) => {
  await studio.open(bikeShop);
  await studio.field("Name").fill("mine");
  writeFileSync(studio.file, theirs);
  await comeBack(page);
  await studio.button("Load the file").click();
  await expect(studio.field("Name")).toHaveValue("theirs");
  await expect(page.getByRole("alert")).toContainText("Undo brings back your unsaved edits");

  await studio.button("Undo").click();
  await expect(page.getByRole("banner")).toContainText("Changed on disk");
  await studio.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("nothing was written");
  expect(readFileSync(studio.file, "utf8")).toBe(theirs);

  await studio.button("Redo").click();
  await studio.field("Name").fill("ours");
  expect(await studio.saved()).toContain('"ours"');
  await studio.button("Undo").click();
  expect(await studio.saved()).toBe(theirs);
});

test("two tabs keep their own edits, and the one that cannot save asks before it closes", async ({ studio, page, context }) => {
  await studio.open(bikeShop);
  const other = new Studio(await context.newPage(), studio.directory);
  await other.page.goto(page.url());
  await other.field("Name").click();
  await other.field("Name").fill("mine");
  await studio.field("Name").fill("theirs");
  await studio.saved();
  await other.button("Save").click();
  await expect(other.page.getByRole("banner")).toContainText("Changed on disk");
  await expect(other.field("Name")).toHaveValue("mine");

  const asked = other.page.waitForEvent("dialog");
  await other.page.close({ runBeforeUnload: true });
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).accept();
  expect(readFileSync(studio.file, "utf8")).toBe(theirs);
});

test("a version has the name that was still being typed", async ({ studio, page }) => {
  await studio.open(bikeShop);
  await studio.tab("Versions");
  await studio.panel.getByLabel("Message").fill("Renamed");
  await studio.tab("Problems");
  await studio.tab("Versions");
  await studio.section("quote");
  await page.route("**/edit", (route) => void setTimeout(() => void route.continue(), 500));
  await studio.field("ID").fill("pricing");
  await studio.button("Save version").click();
  await expect(studio.node("pricing")).toBeVisible();
  await expect(studio.panel.getByRole("group", { name: "Renamed" })).toContainText("in the editor");
});

test("a new tool takes the cursor, and half a value outlasts a look elsewhere", async ({ studio, page }) => {
  await studio.open('{"name": "a"}');
  await studio.section("Tools");
  await studio.button("Add tools").click();
  await expect(studio.field("Name").and(page.locator("input"))).toBeFocused();
  await studio.addField("Response");
  await studio.field("Response").fill('{"price": ');
  await studio.section("Agent");
  await studio.section("Tools");
  await expect(studio.field("Response")).toHaveValue('{"price": ');
  await studio.button("Discard").click();
  await expect(studio.field("Response")).toHaveValue("{}");
});

test("with the server away, no verdict stands", async ({ studio, page }) => {
  await studio.open(bikeShop);
  await studio.button("JSON").click();
  await page.route("**/api/**", (route) => route.abort());
  await page.getByText('"audio"').dblclick();
  await page.keyboard.type("smell");
  await expect(studio.button("Not checked: try again")).toBeVisible();
  for (const tab of ["Problems", "Tests"]) {
    await studio.tab(tab);
    await expect(studio.panel).toContainText("does not answer");
  }
  await page.unrouteAll();
  await comeBack(page);
  await expect(studio.button("1 error")).toBeVisible();
});

test("a file that only the server finds broken opens as text, at its fault", async ({ studio, page }) => {
  await studio.open('{\n"name": "a",\n"name": "b"\n}');
  await expect(page.locator(".cm-activeLine")).toHaveText('"name": "b"');
  await expect(studio.field("Name")).toBeDisabled();
});

test("a value that a form cannot draw leaves the rest of the window, and undo", async ({ studio, page }) => {
  await studio.open(bikeShop);
  await studio.import(`{"nested": ${"[".repeat(20_000)}${"]".repeat(20_000)}}`);
  await expect(page.locator(".inspector")).toContainText("This cannot be shown");
  await studio.button("Undo").click();
  await expect(studio.field("Name")).toHaveValue("bike-shop");
});

test("an envelope is imported as its spec, and ends the last document's replay", async ({ studio, page }) => {
  await studio.open(bikeShop);
  await studio.tab("Tests");
  await studio.button("Step through books once, after a yes").click();
  await expect(studio.button("Next event")).toBeVisible();
  await studio.import(`{"spec": ${theirs}}`);
  await expect(studio.field("Name")).toHaveValue("theirs");
  await expect(page.getByRole("alert")).toContainText("Save would replace agent.json");
  await expect(studio.panel).toContainText("Nothing to step through yet");
});

test("typing goes on in order while a save is slow", async ({ studio, page }) => {
  await studio.open(bikeShop);
  await studio.button("JSON").click();
  await page.getByText('"audio"').dblclick();
  const saving = page.waitForRequest("**/save");
  let release = (): unknown => undefined;
  await page.route("**/save", (route) => void (release = () => route.continue()), { times: 1 });
  await page.keyboard.press("Control+s");
  await saving;
  await page.keyboard.type("tex");
  await release();
  await expect(page.getByRole("banner")).toContainText("Unsaved changes");
  await page.keyboard.type("t");
  expect(await studio.saved()).toBe(bikeShop.replace('"audio"', '"text"'));
});
