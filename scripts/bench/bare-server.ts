import { Database } from "bun:sqlite";

/** The floor for `serve`: one durable insert a request, and nothing else. */
const db = new Database(process.argv[2]);
db.run("pragma synchronous = full");
const insert = db.query("insert into floor (text) values (?) returning id");
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: async (request) => Response.json(insert.get(await request.text())),
});
console.log(JSON.stringify({ url: server.url.origin }));
