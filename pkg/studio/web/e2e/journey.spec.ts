import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./studio";

test("from nothing to a promoted version", async ({ studio, page }) => {
  test.slow();
  const { button, field, node, panel, inspector } = studio;
  await studio.open();

  await test.step("build an agent", async () => {
    await field("Name").fill("cafe");
    await studio.addField("Instruction");
    await field("Instruction").fill("You take orders at a cafe.");
    await studio.section("Tools");
    await button("Add tools").click();
    await studio.rename("Name", "place_order");

    await button("Add the first stage").click();
    await studio.rename("ID", "order");
    await studio.addField("Commit");
    await field("Tool").fill("place_ordr");
    await field("When").fill("order_confirmed");
    await button("Add stage").click();
    await expect(field("ID")).toHaveValue("stage_1");
    await studio.rename("ID", "goodbye");
    await studio.addField("Terminal");
    await expect(node("goodbye")).toContainText("end");
  });

  await test.step("fix problems with a click", async () => {
    await button("Fix: change 'place_ordr' to 'place_order'").click();
    await expect(node("order")).toContainText("place_order if");
    await studio.connect("order", "goodbye");
    await expect(page.locator(".edge-label")).toContainText("place_order");
    await panel.getByRole("button", { name: /^Fix: .*order_confirmed/ }).click();
    await expect(panel.getByRole("button", { name: /^Fix: / })).toHaveCount(0);
  });

  await test.step("write a test and step through it", async () => {
    await studio.section("Tests");
    await button("Add tests").click();
    await field("Name").fill("orders after a yes");
    await button("Add to Script").click();
    await field("Script 1 kind").selectOption("set");
    await button("Add to Script 1").click();
    await studio.rename("Script 1 key 1", "order_confirmed");
    await button("Add to Script").click();
    await field("Script 2 kind").selectOption("tool");
    await expect(page.locator(`datalist#${await inspector.locator("input[placeholder=tool]").getAttribute("list")} option`)).toHaveAttribute("value", "place_order");
    await field("Script 2").fill("place_order");
    await button("Add to Script").click();
    await field("Script 3 kind").selectOption("expect");
    await studio.addField("Done", inspector.locator('[data-path="/tests/0/script/2"]'));
    await field("Done 1").fill("goodbye");

    await studio.tab("Tests");
    await expect(panel).toContainText("1 passed, 0 failed");
    await expect(panel.getByRole("button", { name: "place_order gate refusing" })).toBeVisible();
    await button("Step through orders after a yes").click();
    await expect(node("order")).toHaveAttribute("data-mark", "active");
    await expect(panel.getByLabel("blocked")).toBeVisible();
    await button("Next event").click();
    await expect(panel.getByLabel("admitted")).toBeVisible();
    await button("Next event").click();
    await expect(node("goodbye")).toHaveAttribute("data-mark", "done");
  });

  await test.step("see a call refused", async () => {
    await studio.tab("Run");
    await button("Start a call").click();
    await button("Call tool").click();
    await button("Call").click();
    await expect(panel.locator(".event.refused")).toContainText(/Refused.*place_order.*order_confirmed/);
  });

  await test.step("download code", async () => {
    await studio.tab("Code");
    await button("Python").click();
    await expect(panel).toContainText("def place_order");
    const download = page.waitForEvent("download");
    await button("Download zip").click();
    expect(readFileSync(await (await download).path(), "latin1")).toMatch(/^PK.*agent\.json/s);
  });

  await test.step("promote a version", async () => {
    await studio.tab("Versions");
    await panel.getByLabel("Message").fill("First");
    await panel.getByLabel("Label").fill("staging");
    await button("Save version").click();
    await button("Point prod here").click();
    await expect(panel.getByRole("group", { name: "First" }).locator(".pill")).toHaveText(["prod", "staging"]);
    expect(readdirSync(join(studio.directory, "bundles/cafe/labels"))).toContain("prod");
  });

  expect(JSON.parse(await studio.saved()).conversation.stages).toEqual([
    { id: "order", commit: { tool: "place_order", when: { is_true: "order_confirmed" } }, next: [{ to: "goodbye", when: { called_ok: "place_order" } }] },
    { id: "goodbye", terminal: true },
  ]);
});
