import { expect } from "@playwright/test";
import { example, test } from "./studio";

test("a call outlives its tab, takes new words, and keeps its marks apart from a replay's", async ({ studio }) => {
  const { button, node, panel } = studio;
  await studio.open(example("bike-shop").replace('"response": {"ticket"', '"http": {"url": "https://shop.example/book"}, "response": {"ticket"'));
  await studio.tab("Run");
  await button("Start a call").click();
  await expect(panel.locator(".event.warned").first()).toContainText("book_repair");

  await studio.tab("Tests");
  await button("Step through books once, after a yes").click();
  await button("Next event").click();
  await expect(node("details")).toHaveAttribute("data-mark", "done");
  await studio.tab("Run");
  await expect(node("details")).toHaveAttribute("data-mark", "active");

  await studio.section("details");
  await studio.field("Say").fill("Ask in rhyme.");
  await expect(node("details")).toContainText("Ask in rhyme.");
  await button("End turn").click();
  await expect(panel.getByRole("log")).toContainText("Ask in rhyme.");
  await expect(panel).not.toContainText("earlier revision");
  await studio.addField("Allow");
  await studio.field("Allow 1").fill("quote_repair");
  await expect(panel).toContainText("Running an earlier revision");

  await studio.tab("Step through");
  await expect(panel).toContainText("The spec has changed");
  await expect(node("details")).not.toHaveAttribute("data-mark");
});

test("a counterexample opens in Step through", async ({ studio }) => {
  const stages = [{ id: "ask", collect: ["size"], next: [{ to: "end", when: { eq: ["size", 1] } }] }, { id: "end", terminal: true }];
  await studio.open(JSON.stringify({ name: "stuck", tools: [{ name: "pay" }], conversation: { name: "c", stages, require: ["end"] } }));
  await studio.tab("Prove");
  await studio.button("Prove").click();
  await studio.button("Counterexample").first().click();
  await expect(studio.panel).toContainText("Nothing is active.");
  await expect(studio.node("ask")).toHaveAttribute("data-mark", "done");
});

const desk = {
  name: "desk",
  skills: [{
    name: "refund", version: "1", description: "Refunds an order.", instruction: "Help with a refund.",
    tools: [{ name: "pay_back", description: "Pays.", effect: { kind: "commit", idempotency_argument: "order" }, response: { paid: true } }],
    state: { refund_confirmed: { type: "boolean" } },
    extract: [{ name: "heard", instruction: "Listen.", schema: { type: "object", properties: { refund_confirmed: { type: "boolean" } } }, promote: [{ field: "refund_confirmed" }] }],
    conversation: { name: "c", stages: [{ id: "confirm", commit: { tool: "pay_back", when: { is_true: "refund_confirmed" } }, done: { called_ok: "pay_back" } }] },
  }],
};

test("a task takes a turn, and its commit is denied and then approved", async ({ studio, page }) => {
  const { button, panel } = studio;
  await studio.open(JSON.stringify(desk));
  await studio.tab("Tasks");
  await button("Start").click();
  await expect(studio.node("refund/confirm")).toHaveAttribute("data-mark", "active");
  await expect(studio.field("Instruction")).toHaveValue("Help with a refund.");
  await panel.getByLabel("Tool JSON").fill('{"order": "A"}');
  await button("Invoke").click();
  await expect(page.getByRole("alert")).toContainText("refund_confirmed");

  await panel.getByLabel("The caller says").fill("Yes, please do.");
  await button("Try turn").click();
  await expect(panel).toContainText("2 steps");
  await button("Invoke").click();
  await button("Deny").click();
  await expect(panel).toContainText("declined");
  await panel.getByLabel("Tool JSON").fill('{"order": "B"}');
  await button("Invoke").click();
  await button("Approve").click();
  await expect(panel).toContainText('{"paid":true}');
});

test("a call with skills starts a task, and its commit waits for approval", async ({ studio }) => {
  const { button, panel } = studio;
  await studio.open(JSON.stringify(desk));
  await studio.tab("Run");
  await button("Start a call").click();
  await button("Call tool").click();
  await expect(panel.getByRole("group", { name: "Send as" }).getByRole("button")).toHaveText(["Caller", "Agent", "Call tool"]);
  await panel.getByLabel("Tool", { exact: true }).selectOption("start_refund");
  await button("Call").click();
  await expect(studio.node("refund/confirm")).toHaveAttribute("data-mark", "active");
  await button("Caller").click();
  await panel.getByLabel("Message").fill("Yes, please do.");
  await button("Send").click();
  await button("Extract").click();
  await button("Send").click();
  await button("End turn").click();
  await button("Call tool").click();
  await panel.getByLabel("Tool", { exact: true }).selectOption("refund__pay_back");
  await panel.getByLabel("Tool JSON").fill('{"order": "A"}');
  await button("Call").click();
  await button("Approve").click();
  await expect(panel.getByRole("log")).toContainText('"paid":true');
});
