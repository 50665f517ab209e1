import { afterAll, expect, setDefaultTimeout, test } from "bun:test";
import axe from "axe-core";
import { launchChromium } from "../scripts/browser";
import { seededRandom } from "../scripts/random";
import { claudeIn } from "./support/agents";
import { kinds, openBoard, taskOf, withTasks } from "./support/board";
import { eventually, project, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

const browser = await launchChromium();
afterAll(() => browser.close());

const open = (p, ...flags) => openBoard(browser, p, "--by", "andrew", ...flags);

function imported(records) {
  const p = project();
  p.ok("snapshot", "import", "--file", p.write("in.json", JSON.stringify({ version: 2, ...records })));
  return p;
}

test("a task is assigned, given a child, followed through its family and overlaps, and cancelled", async () => {
  const p = project();
  for (const title of ["epic", "other"]) p.ok("add", title, "--paths", "src");
  p.ok("claim", "2", "--by", "codex");
  const { page, card, column, button } = await open(p);
  const detail = (id) => page.getByRole("complementary", { name: `Task ${id}` });
  await card(1).click();
  await button("Assign").click();
  await page.getByRole("dialog").getByRole("textbox").first().fill("claude");
  await button("Save").click();
  await card(1).getByText("for claude").waitFor();
  await button("Add child").click();
  await page.getByLabel("Title").fill("part");
  await button("Add").click();
  await button("#3 part (pending)").click();
  await button("#1 epic (pending)").click();
  await detail(1).getByRole("button", { name: "#2 (codex) in src" }).click();
  await detail(2).getByRole("button", { name: "Cancel" }).click();
  await button("Do it anyway").click();
  await card(2, "cancelled").waitFor();
  await button("Close").click();
  await card(2).dragTo(column("blocked"));
  await page.getByText("#2 cannot go from cancelled to blocked.").waitFor();
  expect(p.json("list", "--all").tasks).toMatchObject([
    { assignee: "claude" },
    { status: "cancelled" },
    { parent: 1 },
  ]);
});

test("keys take over, submit, send back, accept and cancel", async () => {
  const p = withTasks("a", "b");
  p.ok("claim", "--by", "codex");
  const { page, card } = await open(p);
  const moves = [
    [1, "T", "claimed"],
    [1, "v", "review"],
    [1, "u", "claimed"],
    [1, "v", "review"],
    [1, "y", "done"],
    [2, "x", "cancelled"],
  ];
  for (const [id, key, status] of moves) {
    await card(id).getByRole("button").focus();
    await page.keyboard.press(key);
    await page.getByRole("dialog").locator("textarea").fill(`after ${key}`);
    await page.keyboard.press("Control+Enter");
    await card(id, status).filter({ hasNotText: "@codex" }).waitFor();
  }
  expect(kinds(p, 1).slice(2)).toEqual(["claimed", "submitted", "sent-back", "submitted", "done"]);
});

test("a question is answered from the inbox, where the answer then stands beneath it", async () => {
  const p = withTasks("a");
  p.ok("claim", "--by", "codex");
  p.ok("block", "1", "--note", "@andrew which token?", "--by", "codex");
  const { page, button } = await open(p);
  await button("Answer").click();
  await page.getByLabel("Your answer").waitFor();
  await page.keyboard.type("go ahead and use it");
  p.ok("comment", "1", "I mean the staging one", "--by", "codex");
  await button("Send answer").click();
  await page.getByText("codex commented: I mean the staging one").waitFor();
  await button("Send answer").click();
  await page.getByRole("tabpanel").getByText("go ahead and use it").waitFor();
  expect(p.ok("inbox", "--by", "codex")).toContain("go ahead and use it");
  p.ok("block", "1", "--note", "@andrew may I drop the table?", "--by", "codex");
  await page.getByRole("tabpanel").getByText("go ahead and use it").waitFor({ state: "detached" });
});

test("for seeded random filters on thousands of tasks, the cards and counts are the CLI's", async () => {
  const random = seededRandom(7);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const [names, words] = [
    ["ana", "team/bo"],
    ["mail", "merge", "parser", "café"],
  ];
  const states = ["pending", "claimed", "blocked", "done"];
  const tasks = Array.from({ length: 3000 }, (_, index) => {
    const status = pick(states);
    return {
      ...{ id: index + 1, status, title: pick(words), description: pick(words), createdAt: "2026-01-01" },
      ...{ labels: [pick(["a", "b"]), pick(["c", "d"])], priority: pick(["low", "normal", "urgent"]) },
      ...{ claimedBy: status === "pending" ? null : pick(names), assignee: pick([null, ...names]) },
      ...(index > 3 && { parent: pick([null, 1, 2]), after: pick([[], [3], [4]]) }),
    };
  });
  const p = imported({ tasks });
  const { page, board, column } = await open(p);
  const filters = {
    label: ["--label", ["a", "a,c"]],
    claimedBy: ["--claimed-by", ["@ana", "team/bo"]],
    assignee: ["--for", names],
    priority: ["--priority", ["low", "urgent"]],
    parent: ["--parent", ["1", "2"]],
    ready: ["--ready", ["1"]],
  };
  for (let round = 0; round < 10; round++) {
    const chosen = Object.entries(filters)
      .filter(() => random() < 0.35)
      .map(([key, [flag, values]]) => ({ key, flag, value: pick(values) }));
    const text = pick([null, ...words]);
    const flags = chosen.flatMap(({ flag, value }) => (flag === "--ready" ? [flag] : [flag, value]));
    const expected = p.json(
      ...(text ? ["search", text, "--limit", "5000"] : ["list", "--all"]),
      ...flags,
    ).tasks;
    const address = new URL(board.url);
    address.search = new URLSearchParams(chosen.map(({ key, value }) => [key, value])).toString();
    if (text) address.searchParams.set("text", text);
    await page.goto(address.href);
    for (const status of states) {
      const ids = expected.filter((task) => task.status === status).map(({ id }) => id);
      expect(await column(status).locator(".count").innerText()).toBe(ids.length.toLocaleString("en"));
      const shown = await column(status)
        .locator("[data-id]")
        .evaluateAll((cards) => cards.map((card) => Number(card.dataset.id)));
      expect(shown.length).toBe(Math.min(30, ids.length));
      expect(ids).toEqual(expect.arrayContaining(shown));
    }
  }
});

test("pending starts with what is ready and urgent, and a filter is kept in the address", async () => {
  const p = withTasks("plain");
  p.ok("add", "waits", "--after", "1", "--priority", "urgent");
  p.ok("add", "urgent", "--priority", "urgent");
  const { page, shown } = await open(p);
  await eventually(async () => expect(await shown()).toBe("3,1,2"));
  await page.getByLabel("Ready").check();
  await page.reload();
  await eventually(async () => expect(await shown()).toBe("3,1"));
});

test("an old mention stays in the inbox and the badge counts every unread message", async () => {
  const messages = Array.from({ length: 260 }, (_, index) => ({
    ...{ id: index + 1, by: "codex", createdAt: "2026-01-01" },
    ...(index === 0 ? { body: "@andrew the oldest", mentions: ["andrew"] } : { body: "chatter" }),
  }));
  const p = imported({ tasks: [], messages });
  const { page } = await open(p);
  await page.getByText("the oldest").waitFor();
  const { unread } = p.json("status", "--by", "andrew");
  expect(unread).toBe(260);
  await page.getByRole("tab", { name: `Messages ${unread}` }).waitFor();
  await eventually(async () => expect(await page.title()).toBe("(1) Pigeon"));
});

test("Markdown renders without HTML, images or other schemes, and #2 opens that task", async () => {
  const p = project();
  const text =
    "|a|\n|-|\n|b|\n\n- `c`\n\n<i>raw</i> ![x](http://127.0.0.1:1/x.png) [y](mailto:a@b.c) see #2 src/**/*.ts and lib/**/*.js __init__.py";
  p.ok("add", "a", "--description", text);
  p.ok("add", "b");
  const { page, card } = await open(p);
  await card(1).click();
  const body = page.locator(".detail .markdown").first();
  await body.getByText("<i>raw</i>").waitFor();
  expect(await body.innerText()).toContain("src/**/*.ts and lib/**/*.js __init__.py");
  const count = (selector) => body.locator(selector).count();
  expect([await count("td, li code"), await count("i, img, a:not([href^=http])")]).toEqual([2, 0]);
  await body.getByRole("button", { name: "#2" }).click();
  await page.getByRole("complementary", { name: "Task 2" }).waitFor();
});

test("a review is judged from the inbox, every handoff and decision can be read, and axe finds nothing serious", async () => {
  const p = withTasks("a");
  p.ok("plan", "1", "--accept", "the criterion");
  p.ok("claim", "--by", "codex");
  p.git("commit", "--allow-empty", "-m", "The commit for #1");
  p.ok("submit", "1", "--by", "codex");
  for (const by of ["codex", "claude"])
    p.ok("handoff", "save", "--summary", `left by ${by}`, "--by", by, "--no-sync-git");
  p.ok("decision", "add", "Keep **one** file");
  p.sh("seq 60 | pigeon add --file -");
  const { page, card, button } = await open(p);
  const audit = async () => {
    await page.evaluate(axe.source);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    }
  };
  await button("Send back").click();
  for (const text of ["the criterion", "The commit for #1"])
    await page.getByRole("dialog").getByText(text).waitFor();
  await audit();
  await page.getByLabel("What must change?").fill("add a test");
  await page.keyboard.press("Control+Enter");
  await card(1, "claimed").click();
  await page.getByLabel("the criterion").click();
  await eventually(() => p.ok("show", "1").includes("[x]"));
  await audit();
  for (const [name, ...texts] of [
    ["Agents", "left by codex", "left by claude"],
    ["Decisions", "Keep one file"],
  ]) {
    await page.getByRole("tab", { name }).click();
    for (const text of texts) await page.getByRole("tabpanel").getByText(text).waitFor();
  }
  await page.getByRole("tab", { name: "Activity" }).click();
  await page.getByRole("tabpanel").getByRole("button", { name: "more" }).click();
  await page.getByRole("tabpanel").getByText("submitted").waitFor();
});

test("a field that the project requires is asked for, and undoing a resolve does not ask the name again", async () => {
  const p = withTasks("a");
  p.ok("plan", "1", "--step", "the step");
  p.ok("message", "add", "hello", "--by", "codex");
  p.ok("config", "--require", "plan.intent");
  const { page, card, button } = await openBoard(browser, p);
  await page.getByRole("tab", { name: "Messages" }).click();
  await button("Resolve").click();
  await page.getByLabel("Your name").fill("ana");
  await button("Continue").click();
  await button("Undo").click();
  await page.getByText("is open again").waitFor();
  await card(1).click();
  await page.getByLabel("the step").click();
  await page.getByLabel("Why (intent)").fill("checked it");
  await button("Continue").click();
  await card(1).getByText("1/1 steps").waitFor();
});

test("a gone agent's claims are released from its entry, and a live claim stays", async () => {
  const p = withTasks("a", "b");
  const claude = claudeIn(p, "s1");
  claude.ok("claim");
  await claude.kill();
  p.ok("claim", "--by", "codex");
  const { page, card, button } = await open(p);
  await page.getByRole("tab", { name: "Agents" }).click();
  await button("Release its claims").click();
  await card(1, "pending").waitFor();
  expect(taskOf(p, 2).claimedBy).toBe("codex");
});
