import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../../../..");

/** The tests drive the real command, with the build that it embeds. */
export default function build(): void {
  execFileSync("go", ["build", "-o", "bin/", "./cmd/adk-run"], { cwd: ROOT, stdio: "inherit" });
}
