import { Database } from "bun:sqlite";
import { expect, setDefaultTimeout, test } from "bun:test";
import * as fc from "fast-check";
import { addTask } from "../src/commands/tasks/edit";
import { decodeKeys } from "../src/monitor/keys";
import { claudeIn } from "./support/agents";
import { eventually, PIGEON, project, range, TIMEOUT_MS } from "./support/project";
import { inTerminal, monitorOf, shellIn } from "./support/terminal";

setDefaultTimeout(TIMEOUT_MS);

const [UP, DOWN, RIGHT, LEFT, HOME, END, DELETE, ESC, BACKSPACE] = [
  "\x1b[A",
  "\x1b[B",
  "\x1b[C",
  "\x1b[D",
  "\x1b[H",
  "\x1b[F",
  "\x1b[3~",
  "\x1b",
  "\x7f",
];
const paste = (text) => `\x1b[200~${text}\x1b[201~`;

async function queueOf(count) {
  const p = project({ env: { PIGEON_BY: "andrew" } });
  const client = await p.client();
  for (const n of range(count)) await client.call(addTask, { title: `task ${n}` });
  client.close();
  return p;
}

const statuses = (p) => p.json("list", "--all").tasks.map((task) => task.status);
const bodies = (p) => p.json("message", "list").messages.map((message) => message.body);

test("the selection moves and scrolls on a 60x15 screen, and follows a resize", async () => {
  const m = await monitorOf(await queueOf(40), [], { cols: 60, rows: 15 });
  for (const [key, id] of [
    ["j", 2],
    [DOWN, 3],
    ["k", 2],
    [UP, 1],
    ["\x1b[6~", 6],
    ["\x1b[5~", 1],
    ["G", 40],
  ]) {
    await m.press(key, `› #${id} `);
  }
  await m.loses("task 1 ");
  await m.press("g", "› #1 ");
  m.resize(160, 50);
  await m.sees(/Tasks 1\/40 ─+ │ ─ Messages/);
  await m.sees("task 40");
});

test("a move redraws only the lines that changed", async () => {
  const m = await monitorOf(await queueOf(5));
  await m.press("j", "› #2");
  const before = m.raw().length;
  await m.press("j", "› #3");
  const redrawn = m.raw().slice(before);
  expect(redrawn.match(/task \d/g)).toEqual(["task 2", "task 3"]);
  expect(redrawn).not.toContain("BROWSE");
});

test("c, r and d claim, release and finish the selected task", async () => {
  const p = await queueOf(2);
  const m = await monitorOf(p);
  await m.press("c", /#1 +claimed.*andrew/);
  await m.press("r", /#1 +pending/);
  await m.press("d", "Finished #1");
  expect(statuses(p)).toEqual(["done", "pending"]);
});

test("the selection follows its task, and d never hits a neighbour", async () => {
  const p = await queueOf(4);
  const m = await monitorOf(p);
  await m.press("j", "› #2");
  p.ok("done", "1");
  await m.loses("task 1");
  await m.sees("› #2");
  p.ok("done", "2");
  await m.loses("task 2");
  await m.press("d", "No task is selected");
  expect(statuses(p)).toEqual(["done", "done", "pending", "pending"]);
  await m.press("j", "› #3");
});

test("p pauses and f refreshes; a lost race shows in the control bar and shift overrides an owner", async () => {
  const p = await queueOf(1);
  const m = await monitorOf(p);
  await m.press("p", "PAUSED");
  p.ok("add", "while paused");
  await Bun.sleep(300);
  expect(m.screen()).not.toContain("while paused");
  await m.press("f", "while paused");
  p.ok("claim", "1", "--by", "codex");
  await m.press("c", /^.*\n.*it is now claimed, and codex's/);
  await m.press("r", "shift");
  await m.press("R", "Released #1, which was codex's claim");
  p.ok("claim", "1", "--by", "codex");
  await m.press("D", "has changed since you saw it");
  await m.press("D", "Finished #1");
  p.ok("add", "resumed");
  await m.press("p", "resumed");
});

test("enter opens the history, which scrolls, and three keys go back", async () => {
  const p = await queueOf(1);
  p.ok("update", "1", "--note", range(60).join("\n"));
  p.ok("update", "1", "--note", "current", "--intent", "the last word");
  const m = await monitorOf(p);
  for (const back of [ESC, BACKSPACE, LEFT]) {
    await m.press("\r", /DETAIL.*History/s);
    expect(m.screen()).not.toContain("the last word");
    await m.press("G", "why: the last word");
    await m.press(back, "BROWSE");
  }
});

test("h toggles the help, and t, m and s their sections", async () => {
  const m = await monitorOf(await queueOf(1));
  await m.press("h", /HELP.*resolve message/s);
  await m.press("h", "BROWSE");
  for (const [key, text] of [
    ["t", "task 1"],
    ["m", "Messages"],
    ["s", "1 pending"],
  ]) {
    m.type(key);
    await m.loses(text);
    await m.press(key, text);
  }
});

test("tab reaches the messages, where a acknowledges, e replies and z resolves", async () => {
  const p = await queueOf(1);
  p.ok("message", "add", "@andrew ready?", "--by", "codex");
  const m = await monitorOf(p);
  await m.press("a", "No message is selected");
  await m.press("\t", "› #1  codex");
  await m.press("a", "read by andrew");
  await m.press("\r", "Message #1");
  await m.press("e", /REPLY.*Reply to #1 codex/s);
  await m.press("yes\r", "Posted message #2");
  await m.press("z", "Resolved message #1");
  expect(p.json("message", "list").messages).toMatchObject([
    { body: "yes", by: "andrew", replyTo: 1, mentions: ["codex"] },
  ]);
});

test("n composes with line editing and wide characters, and esc cancels", async () => {
  const p = await queueOf(1);
  const m = await monitorOf(p);
  await m.press("n", "COMPOSE");
  await m.press("日本語", "Message › 日本語");
  await eventually(() => expect(m.emulator.buffer.active.cursorX).toBe("Message › ".length + 6));
  m.type(`👨‍👩‍👧${BACKSPACE}${LEFT}x${HOME}${DELETE}@codex ${RIGHT}${END} drop this\x17\x17qd\r`);
  await m.sees("Posted message #1");
  await m.press("n", "COMPOSE");
  await m.press(`${"long ".repeat(40)}tail`, /long tail$/m);
  await m.press(ESC, "BROWSE");
  expect(bodies(p)).toEqual(["@codex 本x語 qd"]);
});

test("pasted text never runs as keys, and a message that fails to send is kept", async () => {
  const p = await queueOf(1);
  const m = await monitorOf(p);
  await m.press(paste("dq"), "Paste ignored");
  await m.press("f", "Refreshed");
  await m.press("do quit", "Paste ignored");
  await m.press(`n${paste("one\rtwo\x03 d")}`, "one↵two␃ d");
  await m.press("\r", "Posted");
  await m.press(`n${paste("x".repeat(100_001))}\r`, /COMPOSE.*100,000/s);
  await m.press(`${BACKSPACE}\r`, "Posted message #2");
  expect(bodies(p)[0]).toBe("one\ntwo\x03 d");
  expect(statuses(p)).toEqual(["pending"]);
});

const ENDINGS = {
  q: (shell) => shell.type("q"),
  "Ctrl-C": (shell) => shell.type("\x03"),
  "Ctrl-Z": (shell) => shell.type("\x1a"),
  SIGTERM: (shell, p) => p.sh(`kill -TERM $(pgrep -P ${shell.child.pid})`),
  SIGTSTP: (shell, p) => p.sh(`kill -TSTP $(pgrep -P ${shell.child.pid})`),
  "a failure": (_, p) => p.sh("rm -rf .git/pigeon .pigeon"),
};

test.each(Object.keys(ENDINGS))("the terminal is restored after %s", async (ending) => {
  const p = await queueOf(1);
  // dash, unlike bash, leaves the terminal's modes as the program left them.
  const shell = await shellIn(p.with({ TMPDIR: p.home }), ["dash", "-i"]);
  await shell.press(`stty -g > before; ${PIGEON.join(" ")} monitor\r`, "BROWSE");
  ENDINGS[ending](shell, p);
  await shell.sees(/ready> $/m);
  expect(shell.emulator.buffer.active.type).toBe("normal");
  expect(shell.emulator.modes).toMatchObject({ bracketedPasteMode: false, wraparoundMode: true });
  expect(shell.raw().lastIndexOf("\x1b[?25h")).toBeGreaterThan(shell.raw().lastIndexOf("\x1b[?25l"));
  await shell.press("stty -g | cmp - before; echo same=$?\r", "same=0");
  if (ending === "a failure") await shell.sees("was deleted");
  if (!["Ctrl-Z", "SIGTSTP"].includes(ending)) return;
  await shell.press("fg\r", "BROWSE");
  await shell.press("h", "HELP");
  await shell.press("q", "same=0");
});

test("in a terminal, watch redraws in place until q", async () => {
  const p = await queueOf(1);
  const w = inTerminal(p, [...PIGEON, "watch"]);
  await w.sees("task 1");
  p.ok("update", "1", "--title", "renamed");
  await w.sees("renamed");
  expect(w.screen()).not.toContain("task 1");
  w.type("q");
  expect(await w.child.exited).toBe(0);
});

test("keys decode the same wherever the input is split", async () => {
  const pieces = fc.constantFrom(
    UP,
    DELETE,
    "\x1bOB",
    "\x1b[1;5C",
    "\x1b[200~",
    "\x1b[201~",
    ESC,
    "[",
    "O",
    "d",
    "語",
    "\r",
    "\x00",
  );
  const property = fc.property(fc.string({ unit: pieces, maxLength: 20 }), fc.nat(60), (input, cut) => {
    const first = decodeKeys(input.slice(0, cut));
    const second = decodeKeys(first.rest + input.slice(cut));
    expect({ keys: [...first.keys, ...second.keys], rest: second.rest }).toEqual(decodeKeys(input));
  });
  await fc.assert(property, { seed: 3, numRuns: 1000 });
});

test("a move asks for the fields that the project requires", async () => {
  const p = await queueOf(1);
  p.ok("config", "--require", "done.intent,done.note");
  const m = await monitorOf(p);
  await m.press("d", "requires the intent");
  await m.press("because\r", "requires the note");
  await m.press("merged\r", "Finished #1");
  expect(p.json("show", "1").history.at(-1)).toMatchObject({
    intent: "because",
    changes: { note: { to: "merged" } },
  });
});

const SMALL = { cols: 60, rows: 15 };

test("a task is added, edited, assigned, commented on, blocked, submitted and cancelled from the keys", async () => {
  const p = await queueOf(0);
  const m = await monitorOf(p, [], SMALL);
  const answer = async (key, mode, text, outcome) => {
    await m.press(key, mode);
    await m.press(`${text}\r`, outcome);
  };
  await answer("+", "Title ›", "first", "Added #1");
  await answer("E", "Title › first", " draft", "Updated #1");
  await answer("@", "For ›", "andrew", "1 in inbox");
  await answer("o", "COMMENT", "a thought", "Commented on #1");
  await m.press("c", "Claimed #1");
  await answer("b", "BLOCK #1", "needs a key", "Blocked #1");
  await answer("v", "SUBMIT #1", "", "Submitted #1");
  await answer("x", "CANCEL #1", "not needed", "Cancelled #1");
  await m.press("U", "#1 is back in review");
  const { task, history } = p.json("show", "1");
  expect(task).toMatchObject({
    title: "first draft",
    assignee: "andrew",
    status: "review",
    note: "needs a key",
  });
  expect(history.map(({ text }) => text)).toContain("a thought");
});

test("the inbox has the reviews, which are accepted only after their criteria and commits are shown", async () => {
  const p = await queueOf(3);
  p.ok("plan", "2", "--accept", "it flies");
  for (const id of ["2", "3"]) for (const move of ["claim", "submit"]) p.ok(move, id, "--by", "codex");
  const m = await monitorOf(p, [], SMALL);
  await m.sees("2 in inbox");
  await m.press("i", /INBOX.*y accept.*Tasks 1\/2/s);
  await m.press("y", /again to accept.*it flies/s);
  await m.press("y", "Accepted #2");
  await m.press(ESC, "INBOX");
  await m.press("j", "› #3");
  await m.press("u", "SEND BACK #3");
  await m.press("try again\r", "Sent back #3");
  expect(statuses(p)).toEqual(["pending", "done", "claimed"]);
});

test("an answer lands on the task as it was seen, and is kept when that has changed", async () => {
  const p = await queueOf(1);
  const m = await monitorOf(p);
  await m.press("N", "Note ›");
  p.ok("update", "1", "--note", "the agent's");
  await m.press("mine\r", "replaces the new note: the agent's");
  expect(p.json("show", "1").task.note).toBe("the agent's");
  await m.press("\r", "Updated #1");
  await m.press("x", "CANCEL #1");
  p.ok("claim", "--by", "codex");
  await m.press("\r", "codex's");
  await m.press("!", "dropped? › !");
  await m.press("\r", "codex's");
  await m.press(ESC, "BROWSE");
  await m.press("T", "TAKE OVER #1");
  await m.press("\r", "Took over #1");
  expect(p.json("show", "1").task).toMatchObject({ status: "claimed", claimedBy: "andrew", note: "mine" });
});

test("steps are ticked, parents and children followed, and a gone agent's claims released", async () => {
  const p = await queueOf(1);
  p.ok("add", "the child", "--parent", "1");
  p.ok("plan", "1", "--step", "one");
  const claude = claudeIn(p.with({ PIGEON_BY: undefined }), "s1");
  claude.ok("claim");
  await claude.kill();
  const m = await monitorOf(p, [], SMALL);
  await m.press("]", /Children of #1.*› #2/s);
  await m.press("[", "1. [ ] one");
  await m.press("1", "1. [x] one");
  await m.press("w", /Agents 1\/1.*claude +gone.*#2 the child/s);
  await m.press("r", "Released #2");
  expect(statuses(p)).toEqual(["pending", "pending"]);
});

test("a refused edit shows the note that it would replace, and a prompt names the claim that it overrides", async () => {
  const p = await queueOf(1);
  p.ok("claim", "--by", "codex");
  const m = await monitorOf(p, [], SMALL);
  await m.press("y", "#1 is not in review");
  await m.press("N", "Note ›");
  for (const note of ["theirs", "theirs again"]) {
    p.ok("update", "1", "--note", note, "--by", "codex");
    await m.press("x\r", `replaces the new note: ${note}`);
    expect(p.json("show", "1").task.note).toBe(note);
  }
  await m.press("\r", "Updated #1");
  await m.press("b", "#1 is codex's claim");
});

test("a new task is selected, and d on a review shows its criteria before anything is accepted", async () => {
  const p = await queueOf(1);
  p.ok("plan", "1", "--step", "one", "--step", "two", "--accept", "it flies");
  for (const move of ["claim", "submit"]) p.ok(move, "1", "--by", "codex");
  const m = await monitorOf(p, [], SMALL);
  await m.press("d", "it flies");
  await m.press("+", "Title ›");
  await m.press("second\r", "Added #2");
  await m.press("c", "Claimed #2");
  expect(p.json("show", "1").task.status).toBe("review");
});

test("a comment can be sent after its task has left the list, and a required field hides no replaced note", async () => {
  const p = await queueOf(2);
  p.ok("config", "--require", "update.intent");
  const m = await monitorOf(p);
  await m.press("o", "COMMENT");
  p.ok("done", "1");
  await m.press("a thought\r", "it is now done");
  await m.press("\r", "Commented on #1");
  await m.press("j", "› #2");
  await m.press("N", "Note ›");
  await m.press("mine\r", "INTENT");
  p.ok("update", "2", "--note", "theirs", "--intent", "news");
  await m.press("why\r", "replaces the new note: theirs");
  expect(p.json("show", "2").task.note).toBe("theirs");
});

test("U does not undo an earlier move while a later one is on its way", async () => {
  const p = await queueOf(2);
  const m = await monitorOf(p);
  await m.press("c", "Claimed #1");
  await m.press("j", "› #2");
  using db = new Database(p.db);
  db.run("begin immediate");
  await m.press("ch", "tick a step");
  await m.press("U", "nothing to undo");
  db.run("commit");
  await m.press("", "Claimed #2");
  expect(statuses(p)).toEqual(["claimed", "claimed"]);
});

test("a prompt that is refused for another's claim or a new comment says so, and enter then goes ahead", async () => {
  const p = await queueOf(1);
  p.ok("claim", "--by", "codex");
  const m = await monitorOf(p);
  await m.press("b", "BLOCK #1");
  await m.press("no key\r", "Enter overrides this: Task 1 is codex's claim");
  p.ok("comment", "1", "nearly there", "--by", "codex");
  await m.press("\r", "codex commented: nearly there");
  await m.press("\r", "Enter overrides this");
  expect(statuses(p)).toEqual(["claimed"]);
  await m.press("\r", "Blocked #1");
  expect(p.json("show", "1").task.note).toBe("no key");
});

test("at 60x15 a review shows a late comment first, and a refusal is given whole", async () => {
  const p = await queueOf(1);
  for (const move of ["claim", "submit"]) p.ok(move, "1", "--by", "codex");
  const m = await monitorOf(p, [], SMALL);
  await m.press("y", "Task #1");
  p.ok("comment", "1", "wait, broken", "--by", "codex");
  await m.press("", /Since it was submitted.*wait, broken/s);
  await m.press("x", "CANCEL #1");
  p.ok("add", "part", "--parent", "1");
  await m.press("\r", /new\s+open\s+child/);
  p.ok("release", "1", "--by", "codex");
  await m.press("\r", /it is now pending.*start\s+again/s);
  expect(statuses(p)).toEqual(["pending", "pending"]);
});
