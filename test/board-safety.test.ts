import { afterAll, expect, setDefaultTimeout, test } from "bun:test";
import { launchChromium } from "../scripts/browser";
import { kinds, openBoard, startBoard, taskOf, withTasks } from "./support/board";
import { eventually, project, TIMEOUT_MS } from "./support/project";

setDefaultTimeout(TIMEOUT_MS);

const browser = await launchChromium();
afterAll(() => browser.close());

const open = (p, ...flags) => openBoard(browser, p, "--by", "andrew", ...flags);

test("keys typed after a comment, or after an agent's write, move no card", async () => {
  const p = withTasks("a", "b");
  const { page, card, button } = await open(p);
  await card(1).click();
  await page.getByLabel("New comment").fill("first");
  await button("Comment").click();
  await page.locator(".detail .markdown").getByText("first").waitFor();
  await page.keyboard.type("deploy");
  expect(await page.getByLabel("New comment").inputValue()).toBe("deploy");
  await page.locator(".detail h2").click();
  p.ok("claim", "2", "--by", "codex");
  await card(2, "claimed").waitFor();
  await page.keyboard.press("d");
  await page.keyboard.press("Escape");
  await card(2).getByRole("button").focus();
  p.ok("done", "2", "--by", "codex");
  await card(2, "done").waitFor();
  await page.keyboard.press("r");
  p.ok("add", "c");
  await card(3).waitFor();
  expect([kinds(p, 1), kinds(p, 2)]).toEqual([
    ["added", "commented"],
    ["added", "claimed", "done"],
  ]);
});

test("an override is confirmed, and is refused once the claim has changed hands", async () => {
  const p = withTasks("a");
  p.ok("claim", "--by", "codex");
  const { page, card, column, button } = await open(p);
  await card(1).dragTo(column("pending"));
  await page.getByText("#1 is codex's claim.").waitFor();
  p.ok("claim", "1", "--take-over", "--by", "claude");
  await button("Do it anyway").click();
  await page.getByRole("dialog").getByRole("alert").waitFor();
  expect(taskOf(p, 1)).toMatchObject({ status: "claimed", claimedBy: "claude" });
});

test("the name is asked for once, a task that waits is confirmed, and a take-over can be undone", async () => {
  const p = withTasks("a");
  p.ok("add", "b", "--after", "1");
  p.ok("claim", "--by", "codex");
  const { page, card, column, button } = await openBoard(browser, p);
  await card(2).dragTo(column("done"));
  await page.getByText("#2 still waits for #1.").waitFor();
  await button("Discard").click();
  await card(2).dragTo(column("claimed"));
  await page.getByLabel("Your name").fill("ana");
  await button("Continue").click();
  await page.getByText("it waits for #1").waitFor();
  await button("Discard").click();
  await page.reload();
  await card(1).click();
  await button("Take over").click();
  await button("Do it anyway").click();
  await card(1).getByText("@ana").waitFor();
  await button("Undo").click();
  await card(1).getByText("@codex").waitFor();
  expect(p.json("list").tasks).toMatchObject([
    { status: "claimed", claimedBy: "codex" },
    { status: "pending" },
  ]);
});

test("a claim that needs both a required field and consent asks for each, and is then made", async () => {
  const p = withTasks("a");
  p.ok("add", "b", "--after", "1");
  p.ok("config", "--require", "claim.intent");
  const { page, card, column, button } = await open(p);
  await card(2).dragTo(column("claimed"));
  await page.getByLabel("Why (intent)").fill("cannot wait");
  await button("Continue").click();
  await button("Do it anyway").click();
  await card(2, "claimed").getByText("cannot wait").waitFor();
  expect(taskOf(p, 2).claimedBy).toBe("andrew");
});

test("consent covers only what was shown", async () => {
  const p = withTasks("a");
  p.ok("claim", "--by", "codex");
  p.ok("add", "b", "--after", "1", "--for", "claude");
  const { page, card, column, button } = await open(p);
  await card(2).dragTo(column("claimed"));
  await page.getByText(/waits for #1.*is meant for claude/).waitFor();
  await button("Discard").click();
  await card(1).dragTo(column("done"));
  await page.getByText("#1 is codex's claim.").waitFor();
  p.ok("add", "child", "--parent", "1");
  await button("Do it anyway").click();
  await page.getByText("#1 still has open children.").waitFor();
  expect(p.json("list").tasks.map(({ status }) => status)).toEqual(["claimed", "pending", "pending"]);
});

test("a move shows the note that it would replace, even after a question was left unanswered", async () => {
  const p = withTasks("a");
  const { page, card, column, button } = await openBoard(browser, p);
  await card(1).dragTo(column("blocked"));
  await page.getByLabel("What is in the way?").fill("mine");
  p.ok("update", "1", "--note", "theirs");
  await button("Block").click();
  await page.getByRole("dialog", { name: "Who are you?" }).getByRole("button", { name: "Discard" }).click();
  await page.getByText("Nothing was done").waitFor();
  await page.keyboard.type("n");
  await button("Block").click();
  await page.getByLabel("Your name").fill("ana");
  await button("Continue").click();
  await page.getByText("replaces the new note: theirs").waitFor();
  expect(taskOf(p, 1)).toMatchObject({ status: "pending", note: "theirs" });
  await button("Block").click();
  await card(1, "blocked").waitFor();
  expect(taskOf(p, 1).note).toBe("mine");
});

test("a reply is still sent when its message is resolved while it is being typed", async () => {
  const p = project();
  p.ok("message", "add", "@andrew which one?", "--by", "codex");
  const { page, button } = await open(p);
  await button("Reply").click();
  await page.getByLabel("Reply to #1").fill("This ");
  p.ok("message", "resolve", "1", "--by", "codex");
  await page.getByText("Nothing waits for you.").waitFor();
  await page.keyboard.type("one");
  await page.keyboard.press("Control+Enter");
  await page.getByText("Posted message #2").waitFor();
  expect(p.json("message", "list").messages).toMatchObject([{ body: "This one", replyTo: 1 }]);
});

test("a click does not tick the step, or resolve the message, that slides in as the pointer comes", async () => {
  const p = withTasks("a");
  p.ok("plan", "1", "--step", "one", "--step", "two");
  p.ok("message", "add", "old", "--by", "codex");
  const { page, card, button, requests } = await open(p);
  await card(1).click();
  await page.clock.setFixedTime(Date.now());
  await page.getByLabel("two").hover();
  p.ok("plan", "1", "--step", "zero", "--step", "one", "--step", "two");
  await page.getByLabel("zero").waitFor();
  await page.getByLabel("one", { exact: true }).click();
  await page.getByRole("tab", { name: "Messages" }).click();
  await page.getByText("old", { exact: true }).hover();
  p.ok("message", "add", "new", "--by", "codex");
  await page.getByText("new", { exact: true }).waitFor();
  await button("Resolve").first().click();
  await button("Resolve").last().click();
  await page.getByText("Resolved message #1").waitFor();
  const writes = requests.flatMap((request) => /planCard|resolveMessage/.exec(request.url()) ?? []);
  expect(writes).toEqual(["resolveMessage"]);
});

test("a click does not land on the task that slides beneath the pointer", async () => {
  const p = project();
  for (const title of ["a", "b"]) p.ok("add", title, "--for", "andrew");
  const { page, card, button, requests } = await open(p);
  await page.clock.setFixedTime(Date.now());
  await button("Claim").first().hover();
  p.ok("claim", "1", "--force", "--by", "codex");
  await page.getByRole("tab", { name: "Inbox 1" }).waitFor();
  await page.mouse.down();
  await page.mouse.up();
  expect(requests.filter((request) => request.url().endsWith("/claimTask"))).toEqual([]);
  await page.clock.setFixedTime(Date.now() + 1000);
  p.ok("update", "2", "--title", "still pending");
  await page.getByRole("tabpanel").getByText("still pending").waitFor();
  await button("Claim").click();
  await card(2, "claimed").waitFor();
  expect(kinds(p, 2)).toEqual(["added", "updated", "claimed"]);
});

test("an edit is refused once if its task has been finished meanwhile", async () => {
  const p = withTasks("a");
  const { page, card, button } = await open(p);
  await card(1).click();
  await button("Edit").click();
  await page.getByLabel("Title").fill("b");
  p.ok("done", "1");
  await card(1, "done").waitFor();
  await button("Save").click();
  await page.getByText("it is now done").waitFor();
  expect(taskOf(p, 1).title).toBe("a");
  await button("Save").click();
  await page.getByText("Updated #1").waitFor();
});

test("undo is refused once somebody else has written to the task", async () => {
  const p = withTasks("a");
  const { page, card, column, button } = await open(p);
  await card(1).dragTo(column("done"));
  await card(1, "done").waitFor();
  p.ok("reopen", "1");
  p.ok("claim", "--by", "codex");
  await button("Undo").click();
  await page.getByText("cannot be undone").waitFor();
  expect(taskOf(p, 1).claimedBy).toBe("codex");
});

test("a double click resolves one message, and undo opens it again", async () => {
  const p = project();
  for (const body of ["one", "two"]) p.ok("message", "add", body, "--by", "codex");
  const { page, button } = await open(p);
  const left = () => p.json("message", "list").messages.map(({ body }) => body);
  await page.getByRole("tab", { name: "Messages" }).click();
  await button("Resolve").first().dblclick({ delay: 120 });
  await page.getByText("Resolved message #2").waitFor();
  expect(left()).toEqual(["one"]);
  await button("Undo").click();
  await page.getByText("is open again").waitFor();
  expect(left()).toEqual(["one", "two"]);
});

test("saving does not overwrite a note that an agent changed meanwhile", async () => {
  const p = withTasks("a");
  const { page, card, button } = await open(p);
  await card(1).click();
  await button("Edit").click();
  await page.getByLabel("Note").fill("mine");
  p.ok("update", "1", "--note", "theirs", "--by", "codex");
  await button("Save").click();
  await page.getByRole("dialog").getByRole("alert").waitFor();
  expect(taskOf(p, 1).note).toBe("theirs");
  expect(await page.getByLabel("Note").inputValue()).toBe("mine");
});

test("a draft survives Escape, a reload and a restart on a new port", async () => {
  const p = project();
  const { page, board, button } = await open(p);
  const draft = async () => {
    await button("Add task").click();
    return page.getByLabel("Title").inputValue();
  };
  await draft();
  await page.getByLabel("Title").fill("half a thought");
  await page.keyboard.press("Escape");
  expect(await draft()).toBe("half a thought");
  await page.reload();
  expect(await draft()).toBe("half a thought");
  const headers = { authorization: `Bearer ${board.url.hash.slice(1)}` };
  await eventually(async () =>
    expect(await (await fetch(`${board.url.origin}/session`, { headers })).text()).toContain("a thought"),
  );
  await board.kill("SIGTERM");
  await page.getByText("open the address that").waitFor();
  await page.goto((await startBoard(p, "--no-open")).url.href);
  expect(await draft()).toBe("half a thought");
});

test("a suspended board is not called live, and its warning ends with the outage", async () => {
  const { page, board } = await open(project());
  board.child.kill("SIGSTOP");
  await page.getByText("Disconnected").waitFor({ timeout: 20_000 });
  board.child.kill("SIGCONT");
  await page.getByText("Live", { exact: true }).waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);
});
