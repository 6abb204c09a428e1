// What a keystroke and a drag cost the browser's main thread, in CPU time.
import { expect } from "@playwright/test";
import { test, type Studio } from "./studio";

const REPEATS = 60;

function specOf(size: number): string {
  const stages = Array.from({ length: size }, (_, n) => ({
    id: `s${n}`, say: `Ask the caller for detail number ${n}.`, collect: [`detail_${n}`], allow: ["look_up"],
    next: [2 * n + 1, 2 * n + 2].filter((to) => to < size).map((to) => ({ to: `s${to}`, when: { eq: [`detail_${n}`, to] } })),
  }));
  const properties = Object.fromEntries(stages.map(({ collect }) => [collect[0], { type: "integer" }]));
  const extract = [{ name: "heard", instruction: "Listen.", schema: { type: "object", properties } }];
  return JSON.stringify({ name: "large", tools: [{ name: "look_up" }], extract, conversation: { name: "c", stages } }, null, 2);
}

async function measure({ page }: Studio, act: (n: number) => Promise<void>): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN;
  await page.waitForTimeout(1000);
  const before = await busy();
  for (let n = 0; n < REPEATS; n++) await act(n);
  await page.waitForTimeout(1000); // the check that follows counts too
  const each = (((await busy()) - before) * 1000) / REPEATS;
  await session.detach();
  return each;
}

async function costs(studio: Studio): Promise<Record<string, number>> {
  const { page } = studio;
  const type = () => page.keyboard.press("x", { delay: 80 });
  const drag = async () => {
    await studio.node("s0").hover();
    const box = (await studio.node("s0").boundingBox()) ?? { x: 0, y: 0 };
    await page.mouse.down();
    const cost = await measure(studio, (n) => page.mouse.move(box.x + 2 * n, box.y + 60 + n));
    await page.mouse.up();
    return cost;
  };
  await studio.section("s0");
  await studio.field("Say").click();
  const form = await measure(studio, type);
  await expect(studio.field("Say")).toHaveValue(new RegExp(`x{${REPEATS}}`));
  const near = await drag();
  await studio.button("Fit View").click();
  const far = await drag();
  await studio.button("JSON").click();
  await page.locator(".cm-line", { hasText: "xxx" }).click();
  return { "a keystroke in a form": form, "a keystroke in the text": await measure(studio, type), "a move of a drag": near, "the same, zoomed out": far };
}

const small: Record<string, number> = {};

test("10 stages", async ({ studio }) => {
  test.slow();
  await studio.open(specOf(10));
  Object.assign(small, await costs(studio));
});

test("200 stages", async ({ studio }) => {
  test.slow();
  await studio.open(specOf(200));
  for (const [name, ms] of Object.entries(await costs(studio))) {
    console.log(`${name.padEnd(26)} ${ms.toFixed(1)} ms, ${(ms / (small[name] ?? NaN)).toFixed(1)} times that of 10 stages`);
  }
});
