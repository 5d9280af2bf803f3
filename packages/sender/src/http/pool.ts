import type { Socket } from 'node:net';
import { Chain } from '../chain.ts';
import type { Route } from '../routes.ts';
import { Connection } from './connection.ts';

/** The idle sockets of every route. Reusing the warmest lets the others time out, so few sockets carry the load. */
export class Pool {
  /** The longest idle is first. */
  private readonly idle = new Chain<Connection>();

  adopt(route: Route, socket: Socket): Connection {
    const connection = new Connection(route, socket);
    socket.once('close', () => this.forget(connection));
    return connection;
  }

  take(route: Route, now: number): Connection | undefined {
    for (let connection = route.idle.pop(); connection; connection = route.idle.pop()) {
      this.idle.remove(connection.link);
      if (connection.isUsable(now)) return connection;
      connection.destroy();
    }
    return undefined;
  }

  release(connection: Connection): void {
    connection.route.idle.push(connection);
    this.idle.add(connection.link);
  }

  /** Closes the longest idle until at most `count` are left. */
  shrinkTo(count: number): void {
    for (let connection = this.idle.first; connection && this.idle.size > count; connection = this.idle.first) {
      this.forget(connection);
      connection.destroy();
    }
  }

  private forget(connection: Connection): void {
    const { idle } = connection.route;
    if (this.idle.remove(connection.link)) idle.splice(idle.indexOf(connection), 1);
  }
}
