import { Database } from "bun:sqlite";

/** The least that a compiled Bun program can do to a queue: `floor FILE` reads 20 tasks; `floor FILE TITLE` inserts one. */
const [path, title] = process.argv.slice(2);
const db = new Database(path);
if (title) {
  db.run("pragma synchronous = full");
  const insert = `insert into tasks (uid, title, status, priority, labels, after, waitingFor, createdAt, updatedAt)
    values (hex(randomblob(8)), ?, 'pending', 'normal', '', '[]', '[]', datetime(), datetime()) returning id`;
  console.log(JSON.stringify(db.query(insert).get(title)));
} else {
  console.log(JSON.stringify(db.query("select * from tasks order by id desc limit 20").all()));
}
db.close();
