import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { example, test } from "./studio";

const bikeShop = example("bike-shop");

test("an edit changes its own bytes and no others, and is one step of undo", async ({ studio, page }) => {
  const text = bikeShop.replace('"price": 45', '"price": 12345678901234567890.50').replaceAll("\n", "\r\n");
  await studio.open(text);
  await studio.field("Name").press("End");
  await page.keyboard.type("-two");
  expect(await studio.saved()).toBe(text.replace('"bike-shop"', '"bike-shop-two"'));
  await page.keyboard.press("Control+z");
  await expect(studio.field("Name")).toHaveValue("bike-shop");
  await page.keyboard.press("Control+Shift+z");
  await expect(studio.field("Name")).toHaveValue("bike-shop-two");

  await studio.button("JSON").click();
  await page.getByText('"audio"').dblclick();
  await page.keyboard.type("text");
  await expect(studio.field("Modality")).toHaveValue("text");
  expect(await studio.saved()).toBe(text.replace('"bike-shop"', '"bike-shop-two"').replace('"audio"', '"text"'));
});

test("the canvas deletes and drags, and undo takes both back", async ({ studio, page }) => {
  await studio.open(bikeShop);
  const place = () => studio.node("quote").locator("..").evaluate((element) => element.style.transform);
  const before = await place();
  await studio.node("quote").dragTo(studio.node("safety_handoff"), { steps: 4 });
  await expect.poll(place).not.toBe(before);
  await expect(studio.button("Undo")).toBeEnabled();
  await page.keyboard.press("Control+z");
  await expect.poll(place).toBe(before);

  await page.locator(".edge-label.escalation").click();
  await page.keyboard.press("Delete");
  await expect(page.locator(".edge-label.escalation")).toHaveCount(0);
  await studio.node("booked").click();
  await page.keyboard.press("Delete");
  await expect(studio.node("booked")).toHaveCount(0);
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+z");
  expect(await studio.saved()).toBe(bikeShop);
});

test("broken JSON survives a reload, and is never saved", async ({ studio, page }) => {
  await studio.open(bikeShop);
  await studio.button("JSON").click();
  await page.getByText('"modality"').click();
  await page.keyboard.press("End");
  await page.keyboard.type(" unfinished");
  await expect(studio.field("Name")).toBeDisabled();
  await page.reload();
  await studio.panel.getByRole("button", { name: /line 6/ }).click();
  await expect(page.locator(".cm-activeLine")).toContainText('"audio", unfinished');
  await studio.button("Save").click();
  await expect(page.getByRole("alert")).toBeVisible();
  expect(readFileSync(studio.file, "utf8")).toBe(bikeShop);
});

test("a change on disk is not overwritten, even after a reload", async ({ studio, page }) => {
  await studio.open(bikeShop);
  await studio.field("Name").fill("mine");
  await expect(studio.button("Save")).toBeEnabled();
  writeFileSync(studio.file, '{"name": "theirs"}');
  await page.reload();
  await expect(studio.field("Name")).toHaveValue("mine");
  await studio.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("nothing was written");
  await studio.menu("Reload from disk");
  await expect(studio.field("Name")).toHaveValue("theirs");
});

test("a spec's text stays text, and import and export keep it", async ({ studio, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const text = JSON.stringify({ name: markup, conversation: { name: "c", stages: [{ id: "a", say: markup, allow: [markup] }] } });
  await studio.open();
  await studio.import(`\ufeff${text}`, "utf16le");
  await expect(studio.node("a")).toContainText(markup);
  await expect(studio.panel).toContainText(markup);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
  const download = page.waitForEvent("download");
  await studio.menu("Export");
  expect(readFileSync(await (await download).path(), "utf8")).toBe(text);
});

test("a flow becomes a conversation, and a question is answered", async ({ studio }) => {
  await studio.open('{"flow": {"steps": [{"id": "a", "done": {"is_set": "x"}}, {"id": "b", "after": ["a"], "terminal": true}]}}');
  await studio.button("To conversation").click();
  await expect(studio.button("Add digression")).toBeVisible();
  const question = studio.panel.getByRole("group", { name: "What is the agent called?" });
  await question.getByRole("textbox").fill("porter");
  await studio.button("Answer", question).click();
  await expect(studio.field("Name")).toHaveValue("porter");
});
