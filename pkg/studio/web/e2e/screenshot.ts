// Takes the picture in the README.
import { join } from "node:path";
import { expect } from "@playwright/test";
import { ROOT } from "./build";
import { example, test } from "./studio";

test("screenshot", async ({ studio, page }) => {
  await studio.open(example("restaurant-book"));
  await studio.tab("Tests");
  await studio.panel.getByRole("button", { name: "Step through" }).first().click();
  await studio.button("Next event").click();
  await studio.section("table");
  await expect(studio.node("table")).toHaveAttribute("data-mark", "active");
  await page.screenshot({ path: join(ROOT, "docs/studio.png") });
});
