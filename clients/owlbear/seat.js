// How either frame starts: in the room, with a table that follows the pasted link.

import { GAMES } from "../games/controls.js";
import { Table } from "../table/table.js";
import { Room, SOCKET } from "./room.js";
import { Shared } from "./shared.js";

/** The table's watchers also hear of every change to the room and to what is shared. */
export async function takeSeat() {
  const room = await Room.enter();
  const shared = new Shared();
  const table = new Table(SOCKET, GAMES);
  const follow = () => {
    const { token } = shared.state;
    if (token && token !== table.token) table.join(token);
    // Starting afresh leaves nothing of a forgotten seat in the frame.
    else if (!token && table.token) location.reload();
    table.changed();
  };
  shared.watch(follow);
  room.watch(() => table.changed());
  follow();
  return { table, room, shared };
}
