import { afterAll, expect, setDefaultTimeout, test } from "bun:test";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { launchChromium } from "../scripts/browser";
import { openBoard, startBoard, taskOf } from "./support/board";
import { eventually, project, TIMEOUT_MS } from "./support/project";
import { serving, TOKEN } from "./support/server";

setDefaultTimeout(TIMEOUT_MS);

const browser = await launchChromium();
afterAll(() => browser.close());

const open = (p, ...flags) => openBoard(browser, p, "--by", "andrew", ...flags);

test("an empty board explains itself, and a claim from the CLI appears with its intent", async () => {
  const p = project();
  const { page, card, requests, board } = await open(p);
  await page.getByText("No tasks yet").waitFor();
  p.ok("add", "first", "--labels", "docs", "--priority", "high");
  p.ok("add", "second", "--after", "1");
  await card(2, "pending").getByText("waits for #1").waitFor();
  p.ok("claim", "--by", "codex", "--intent", "starting on it");
  await card(1, "claimed").getByText("codex claimed: starting on it").waitFor();
  expect(await card(1).innerText()).toMatch(/#1 first\s+high\s+@codex\s+docs/);
  expect(new Set(requests.map((request) => new URL(request.url()).origin))).toEqual(
    new Set([board.url.origin]),
  );
});

test("review and cancelled get columns once they are in use, and the key that claims sends nothing back", async () => {
  const p = project();
  p.ok("add", "epic");
  p.ok("add", "part", "--parent", "1", "--description", "what it is");
  const { page, card, column } = await open(p);
  await card(1).getByText("0/1 children").waitFor();
  expect(await page.locator(".column").count()).toBe(4);
  p.ok("claim", "--by", "codex");
  p.ok("submit", "2");
  p.ok("cancel", "1");
  await card(1, "cancelled").waitFor();
  await card(2, "review").getByRole("button").focus();
  await page.keyboard.press("c");
  await page.keyboard.press("d");
  await page.getByRole("dialog").getByRole("button", { name: "Accept" }).click();
  await card(2, "done").click();
  await page.getByText("what it is", { exact: true }).waitFor();
  expect(await column("review").count()).toBe(0);
  expect(p.json("show", "2").history.map(({ kind }) => kind)).toEqual([
    "added",
    "claimed",
    "submitted",
    "done",
  ]);
});

test("dragging claims, blocks with a note, releases, finishes and reopens", async () => {
  const p = project();
  p.ok("add", "a");
  const { page, card, column, button } = await open(p);
  for (const status of ["claimed", "blocked", "pending", "done", "pending"]) {
    await card(1).dragTo(column(status));
    if (status === "blocked") {
      await page.getByLabel("What is in the way?").fill("the reason");
      await button("Block").click();
    }
    await eventually(() => taskOf(p, 1).status === status);
    await card(1, status).getByText("andrew", { exact: false }).last().waitFor();
  }
  expect(p.json("show", "1").history.map(({ kind }) => kind)).toEqual([
    "added",
    "claimed",
    "blocked",
    "released",
    "done",
    "reopened",
  ]);
  expect(taskOf(p, 1).note).toBe("the reason");
});

test("the keyboard moves a card and the focus follows; a required intent is asked for", async () => {
  const p = project();
  p.ok("config", "--require", "done.intent");
  for (const title of ["a", "b"]) p.ok("add", title);
  const { page, card } = await open(p);
  await card(1).getByRole("button").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Shift+ArrowRight");
  await card(2, "claimed").getByText("@andrew").waitFor();
  await page.keyboard.press("d");
  await page.getByLabel("Why (intent)").fill("all green");
  await page.keyboard.press("Enter");
  await card(2, "done").getByText("all green").waitFor();
  expect(p.json("list").tasks).toMatchObject([{ id: 1, status: "pending" }]);
});

test("a live update wipes nothing being typed, and an edit spares the fields it did not touch", async () => {
  const p = project();
  const { page, card, button } = await open(p);
  await button("Add task").click();
  await page.getByLabel("Title").fill("typed");
  await page.getByLabel("URL").fill("nonsense");
  await button("Add").click();
  await page.getByText("is not a URL").waitFor();
  await page.getByLabel("URL").fill("");
  await button("Add").click();
  await card(1).click();
  await page.getByLabel("New comment").fill("half a thought");
  await button("Edit").click();
  await page.getByLabel("Note").fill("my note");
  await page.getByRole("dialog").getByLabel("Priority").selectOption("urgent");
  p.ok("update", "1", "--title", "renamed elsewhere");
  await card(1).getByText("renamed elsewhere").waitFor();
  await button("Save").click();
  await button("Comment").click();
  await page.getByRole("complementary", { name: "Task 1" }).getByText("half a thought").waitFor();
  expect(taskOf(p, 1)).toMatchObject({ title: "renamed elsewhere", note: "my note", priority: "urgent" });
});

test("markup stays text, only http(s) becomes a link, and the detail has the plan and commits", async () => {
  const p = project();
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  p.ok(
    "add",
    markup,
    "--labels",
    markup,
    "--url",
    "javascript:alert(1)",
    "--note",
    `${markup} https://example.com/a. ftp://example.com`,
  );
  p.ok("plan", "1", "--step", "the step");
  p.git("commit", "--allow-empty", "-m", "The commit for #1");
  p.ok("handoff", "save", "--summary", "the handoff");
  const { page, card } = await open(p);
  expect(await card(1).innerText()).toContain(markup);
  await card(1).click();
  const detail = page.getByRole("complementary", { name: "Task 1" });
  await detail.getByText("The commit for #1 (Test)").waitFor();
  expect(await detail.innerText()).toMatch(/javascript:alert.*the step/s);
  expect(await detail.locator("a").evaluateAll((links) => links.map((link) => link.href))).toEqual([
    "https://example.com/a",
  ]);
  expect(await page.locator("img").count()).toBe(0);
  await page.keyboard.press("Escape");
  await page.getByRole("tab", { name: "Agents" }).click();
  await page.getByText("the handoff").waitFor();
});

test("filters narrow by text, label and owner", async () => {
  const p = project();
  p.ok("add", "alpha", "--labels", "Docs");
  p.ok("add", "beta", "--note", "hidden word");
  p.ok("add", "gamma", "--labels", "docs");
  p.ok("claim", "3", "--by", "codex");
  p.ok("done", "3");
  const { page, shown } = await open(p);
  const showing = (expected) => eventually(async () => expect(await shown()).toBe(expected));
  await page.getByLabel("Filter by text").fill("HIDDEN");
  await showing("2");
  await page.getByLabel("Filter by text").fill("");
  await page.getByLabel("Label").fill("DOCS");
  await showing("1,3");
  await page.getByLabel("Owner").fill("codex");
  await showing("3");
});

test("messages can be written, acknowledged, answered and resolved", async () => {
  const p = project();
  p.ok("message", "add", "@andrew ready?", "--by", "codex");
  const { page, button } = await open(p);
  await page.getByRole("tab", { name: "Messages" }).click();
  await button("Ack").click();
  await page.getByText("Read by andrew").waitFor();
  await button("Reply").click();
  await page.getByLabel("Reply to #1").fill("yes");
  await button("Send reply").click();
  await page.getByText("reply to #1").waitFor();
  await button("Resolve").last().click();
  await page.getByText("Resolved message #1").waitFor();
  await page.getByLabel("New message").fill("@claude hello");
  await button("Send").click();
  await eventually(() =>
    expect(p.json("message", "list").messages).toMatchObject([
      { body: "yes", replyTo: 1, by: "andrew" },
      { mentions: ["claude"] },
    ]),
  );
});

test("the page shows that it is disconnected and catches up when the board is back", async () => {
  const p = project();
  const probe = await startBoard(p, "--no-open");
  expect((await probe.kill("SIGTERM")).code).toBe(0);
  const { page, board, card } = await open(p, "--port", probe.url.port);
  await board.kill();
  await page.getByText("Disconnected").waitFor();
  p.ok("add", "while away");
  await startBoard(p, "--no-open", "--port", probe.url.port);
  await card(1).waitFor();
  await page.getByText("Live", { exact: true }).waitFor();
});

test("on a remote queue it outlasts the server, whose token never reaches the browser", async () => {
  const host = project();
  host.ok("add", "remote task");
  const server = await serving(host);
  const { page, card, column, requests } = await open(server.client);
  await card(1).dragTo(column("claimed"));
  await card(1, "claimed").getByText("@andrew").waitFor();
  const finite = requests.filter((request) => !request.url().endsWith("/changes"));
  for (const request of finite) expect(await (await request.response()).text()).not.toContain(TOKEN);
  await server.kill();
  await page.getByText("Disconnected").waitFor();
  host.ok("done", "1");
  await server.restart();
  await card(1, "done").waitFor();
});

test("without the key nothing can be read or written, and the key stays out of the browser's arguments", async () => {
  const p = project();
  const opener = p.write("../opener", '#!/bin/sh\necho "$1" > "$HOME/opened"\n');
  chmodSync(opener, 0o755);
  const { url } = await startBoard(p.with({ BROWSER: opener, TMPDIR: p.home }));
  const authorization = `Bearer ${url.hash.slice(1)}`;
  const status = async (path, headers, body) =>
    (
      await fetch(url.origin + path, {
        method: body ? "POST" : "GET",
        body,
        headers: { "content-type": "application/json", ...headers },
      })
    ).status;
  expect([
    await status("/changes", {}, '{"input":{},"waitMs":0}'),
    await status("/session", {}),
    await status("/operations/addTask", {}, '{"title":"a"}'),
  ]).toEqual([401, 401, 401]);
  expect(await status("/session", { authorization, host: "rebound.example.com" })).toBe(403);
  expect(await status("/session", { authorization })).toBe(200);
  expect((await fetch(url.origin)).headers.get("content-security-policy")).toContain(
    "frame-ancestors 'none'",
  );
  const argument = await eventually(() => readFileSync(`${p.home}/opened`, "utf8").trim() || false);
  expect(readFileSync(argument, "utf8")).toContain(url.href);
  expect(statSync(dirname(argument)).mode & 0o077).toBe(0);
});

test("a long column shows every card as it is scrolled", async () => {
  const p = project();
  p.sh("seq 300 | pigeon add --file -");
  const { column, card } = await open(p);
  await eventually(async () => {
    await column("pending").getByRole("listitem").last().scrollIntoViewIfNeeded();
    return card(300).isVisible();
  });
  expect(await column("pending").getByRole("listitem").count()).toBe(300);
});

test("filters reach finished tasks that the column no longer shows", async () => {
  const p = project();
  p.ok("add", "ancient", "--labels", "v1");
  p.ok("claim", "--by", "oldbot");
  p.ok("done", "1");
  p.sh("seq 55 | sed 's/^/[x] /' | pigeon add --file -");
  const { page, shown } = await open(p);
  for (const [label, value] of [
    ["Label", "v1"],
    ["Owner", "oldbot"],
    ["Filter by text", "#1"],
  ]) {
    await page.getByLabel(label, { exact: true }).fill(value);
    await eventually(async () => expect((await shown()).split(",")).toContain("1"));
    await page.getByLabel(label, { exact: true }).fill("");
    await eventually(async () => expect((await shown()).split(",")).not.toContain("1"));
  }
});
