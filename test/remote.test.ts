import { Database } from "bun:sqlite";
import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { addTask } from "../src/commands/tasks/edit";
import { ascending, eventually, project, range, TIMEOUT_MS } from "./support/project";
import { mockServer, serving, TOKEN } from "./support/server";
import { monitorOf } from "./support/terminal";

setDefaultTimeout(TIMEOUT_MS);

function post(server, path, body, headers = {}, signal = undefined) {
  const sent = { "content-type": "application/json", authorization: `Bearer ${TOKEN}`, ...headers };
  return fetch(server.url + path, { method: "POST", body, headers: sent, signal });
}

test("remote and local workers drain one queue, each task once, while the server is killed and restarted", async () => {
  const host = project();
  const seeding = await host.client();
  for (const n of range(200)) await seeding.call(addTask, { title: `task ${n}` });
  let server = await serving(host);
  const finished = [];
  const persist = async (p, ...args) => {
    for (;;) {
      const result = await p.start(...args, "--json").ended;
      const body = JSON.parse(result.out);
      if (body.error?.code !== "network") return body;
      await Bun.sleep(20);
    }
  };
  const work = async (p, by) => {
    for (
      let claim = await persist(p, "claim", "--by", by);
      claim.task;
      claim = await persist(p, "claim", "--by", by)
    ) {
      finished.push((await persist(p, "done", `${claim.task.id}`, "--by", by)).task.id);
    }
  };
  const workers = range(8).map((n) => work(n <= 6 ? server.client : host, `worker${n}`));
  for (const progress of [20, 70, 120]) {
    await eventually(() => finished.length >= progress);
    await server.kill();
    server = await server.restart();
  }
  await Promise.all(workers);
  expect(ascending(finished)).toEqual(range(200));
  expect(server.client.json("status").counts).toMatchObject({
    pending: 0,
    claimed: 0,
    blocked: 0,
    done: 200,
  });
});

test("a lost reply neither repeats a write nor strands a claim, even across a restart", async () => {
  const host = project();
  for (const title of ["first", "second"]) host.ok("add", title);
  let server = await serving(host);
  let requests = 0;
  const lossy = mockServer(async (request) => {
    const reply = await fetch(server.url + new URL(request.url).pathname, request);
    if (++requests > 1) return reply;
    await server.kill();
    server = await server.restart();
    return new Response(null, { status: 502 });
  });
  const { out } = await server.clientOf(lossy).start("claim", "--by", "codex").ended;
  expect({ out, requests }).toEqual({ out: "Claimed #1  first\n", requests: 2 });
  expect(host.json("status").counts).toMatchObject({ pending: 1, claimed: 1 });
});

test("while the lock is held, reads go on and a caller who hangs up is given no claim", async () => {
  const host = project();
  host.ok("add", "a");
  const server = await serving(host);
  const holder = new Database(host.db);
  holder.run("begin immediate");
  await post(server, "/operations/claimTask", "{}", {}, AbortSignal.timeout(200)).catch(() => {});
  expect(server.client.json("list").tasks).toHaveLength(1);
  holder.close();
  expect(server.client.json("claim", "--by", "patient").task.id).toBe(1);
});

test("wait, watch and monitor see local writes and resume after a restart", async () => {
  const host = project();
  const server = await serving(host);
  const watcher = server.client.start("watch");
  const waiter = server.client.start("wait", "--since", "0", "--label", "late");
  const monitor = await monitorOf(server.client);
  host.ok("add", "beside the server");
  await monitor.sees("beside the server");
  await eventually(() => watcher.seen.out.includes("beside the server"));
  await monitor.press("c", "Claimed #1");
  await server.kill();
  await monitor.sees("Lost the server");
  await monitor.press("d", "cannot be reached");
  host.ok("add", "during the outage", "--labels", "late");
  await server.restart();
  await monitor.sees("during the outage");
  await eventually(() => watcher.seen.out.includes("during the outage"));
  expect(await waiter.ended).toMatchObject({ code: 0, out: expect.stringContaining("during the outage") });
});

test("the server applies its own project's required fields, and the caller's too", async () => {
  const host = project();
  host.ok("config", "--require", "add.note");
  const { client, url } = await serving(host);
  expect(client.json("requirements").required).toEqual(["add.note"]);
  expect(client.with({ PIGEON_URL: `${url}/path` }).fails(1, "status").code).toBe("not_pigeon");
  expect(client.fails(2, "add", "a").message).toContain("add.note");
  expect(client.with({ PIGEON_REQUIRE: "add.url" }).fails(2, "add", "a", "--note", "n").message).toContain(
    "add.url",
  );
});

test("the token is checked first and never logged; SIGTERM releases waiters and closes the queue", async () => {
  const host = project();
  const server = await serving(host);
  expect((await post(server, "/nowhere", "{ broken", { authorization: "Bearer wrong" })).status).toBe(401);
  expect(server.client.with({ PIGEON_TOKEN: "" }).fails(1, "add", "a").code).toBe("unauthorized");
  const parked = post(server, "/changes", JSON.stringify({ input: { hideTasks: true }, waitMs: 20_000 }));
  await server.client.start("add", "private words", "--by", "codex").ended;
  const { code, out, err } = await server.kill("SIGTERM");
  expect((await parked).status).toBe(200);
  expect(code).toBe(0);
  expect(err).toEndWith(" addTask task 1 by codex\n");
  expect(out + err).not.toContain(TOKEN);
  expect(readdirSync(dirname(host.db)).sort()).toEqual([".gitignore", "pigeon.db"]);
});

test("a web page can neither read nor write a server that has no token", async () => {
  const host = project();
  const server = await serving(host, { token: "" });
  const body = JSON.stringify({ input: { title: "from a page" } });
  const attempts = [
    { origin: "https://example.com" },
    { "sec-fetch-site": "same-origin" },
    { host: "rebound.example.com" },
    { "content-type": "text/plain" },
  ];
  const replies = await Promise.all(
    attempts.map((headers) => post(server, "/operations/addTask", body, headers)),
  );
  expect(replies.map((reply) => reply.status)).toEqual([403, 403, 403, 400]);
  expect(server.client.json("list").tasks).toEqual([]);
});

test("a malformed or oversized request gets a clean 4xx", async () => {
  const server = await serving(project());
  const key = "k".repeat(16);
  await post(server, "/operations/addTask", JSON.stringify({ key, input: { title: "a" } }));
  for (const [path, body, status, cause] of [
    ["addTask", "{ broken", 400, "not valid JSON"],
    ["addTask", "[]", 400, "not a Pigeon request"],
    ["addTask", '{"input": 5}', 400, "Expected an object"],
    ["addTask", '{"input": {"title": 5}}', 400, "title: expected text, got 5"],
    ["addTask", '{"input": {"titel": "a"}}', 400, "Did you mean `title`"],
    ["addTask", '{"input": {}}', 400, "title is missing"],
    ["addTask", JSON.stringify({ key, input: { title: "b" } }), 400, "already used"],
    ["constructor", "{}", 400, "no operation"],
    ["../nowhere", "{}", 404, "no such route"],
    ["addTask", JSON.stringify({ input: { title: "x".repeat(1 << 20) } }), 413, ""],
  ]) {
    const reply = await post(server, `/operations/${path}`, body);
    expect([reply.status, await reply.text()]).toEqual([status, expect.stringContaining(cause)]);
  }
  expect(server.client.json("status").counts.pending).toBe(1);
});

test("serve refuses a port in use, and another address without a token", async () => {
  const host = project();
  const server = await serving(host);
  expect(host.fails(1, "serve", "--port", new URL(server.url).port).message).toContain("in use");
  expect(host.fails(2, "serve", "--host", "0.0.0.0").hint).toContain("PIGEON_TOKEN");
});

test("doctor tells the ways of failing apart, and a dead server is never replaced by a local queue", async () => {
  const server = await serving(project());
  const diagnosis = async (p) =>
    JSON.parse((await p.start("doctor", "--json").ended).out).findings.find(({ check }) => check === "remote")
      .message;
  const answering = (protocol, body) =>
    server.clientOf(
      mockServer(() => Response.json(body, { headers: protocol && { "pigeon-protocol": protocol } })),
    );
  expect(await diagnosis(server.client)).toContain("answers");
  expect(server.client.ok("whoami")).toContain(`${server.url} (env PIGEON_URL)`);
  expect(await diagnosis(server.client.with({ PIGEON_TOKEN: "wrong" }))).toContain("token");
  expect(await diagnosis(answering(undefined, { ok: true }))).toContain("not a Pigeon server");
  expect(await diagnosis(answering("99", {}))).toContain("protocol 99");
  expect(await diagnosis(answering("1", { version: "9.9.9" }))).toContain("Version mismatch");
  await server.kill();
  expect(await diagnosis(server.client)).toContain("cannot be reached");
  for (const args of [["add", "a"], ["wait"], ["watch"]])
    expect(server.client.fails(1, ...args).code).toBe("network");
  expect(existsSync(server.client.db)).toBe(false);
  server.client.with({ PIGEON_LOCAL_ONLY: "1" }).ok("add", "a");
});

test("a silent server ends in an error that says the write is unconfirmed", async () => {
  const silent = project({ env: { PIGEON_URL: mockServer(() => new Promise(() => {})) } });
  expect(await silent.start("add", "a").ended).toMatchObject({
    code: 1,
    err: expect.stringContaining("may have been applied"),
  });
});

test("the token goes to neither a proxy nor a redirect", async () => {
  const server = await serving(project());
  let leaks = 0;
  const elsewhere = mockServer(() => Response.json({ leaks: ++leaks }));
  expect(
    (await server.client.with({ HTTP_PROXY: elsewhere, http_proxy: elsewhere }).start("status").ended).code,
  ).toBe(0);
  expect(
    (await server.clientOf(mockServer(() => Response.redirect(elsewhere, 307))).start("status").ended).code,
  ).toBe(1);
  expect(leaks).toBe(0);
});

test.each([".pigeon", "linked"])(
  "your token never goes to an address that Git tracks in %s",
  async (folder) => {
    const server = await serving(project());
    const p = project({ env: { PIGEON_TOKEN: TOKEN } });
    p.write(`${folder}/config.json`, JSON.stringify({ remoteUrl: server.url }));
    if (folder === "linked") symlinkSync(folder, join(p.cwd, ".pigeon"));
    p.ok("status");
    p.git("add", "--force", ".");
    expect(p.fails(1, "status").hint).toContain("Git tracks");
    expect(p.with({ GIT_LITERAL_PATHSPECS: "1", GIT_INDEX_FILE: "none" }).fails(1, "status").hint).toContain(
      "Git tracks",
    );
    p.with({ PIGEON_URL: server.url }).ok("status");
  },
);

test("nor does it go to an address in a tracked folder that poses as a bare repository", async () => {
  const server = await serving(project());
  const p = project({ env: { PIGEON_TOKEN: TOKEN } });
  const files = {
    HEAD: "ref: refs/heads/main\n",
    config: "[core]\nbare = true\n",
    "objects/.keep": "",
    "refs/.keep": "",
  };
  for (const [name, content] of Object.entries(files)) p.write(`sub/${name}`, content);
  p.write("sub/.pigeon/config.json", JSON.stringify({ remoteUrl: server.url }));
  p.git("add", "--force", ".");
  expect(p.in("sub").fails(1, "status").hint).toContain("Git tracks");
});
