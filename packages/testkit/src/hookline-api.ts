const isRaw = (body) => typeof body === 'string' || Buffer.isBuffer(body);

/**
 * A client for tests. A path that starts with a slash is taken as it is, and any other is under `/api/v1/`. A body that
 * is a string or a Buffer is sent as it is, and any other as JSON.
 */
export function apiClient(url, key) {
  /** Resolves with `{ status, headers, text, body }`, whatever the status. */
  async function request(method, path, body, headers = {}) {
    const response = await fetch(url + (path.startsWith('/') ? path : `/api/v1/${path}`), {
      method,
      headers: {
        ...(key && { authorization: `Bearer ${key}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: body === undefined || isRaw(body) ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = text !== '' && /[/+]json\b/.test(response.headers.get('content-type') ?? '');
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : text };
  }

  /** Resolves with the answer's body, and rejects unless the status is 2xx. */
  const succeeding = (method) => async (path, body, headers) => {
    const answer = await request(method, path, body, headers);
    if (answer.status > 299) throw new Error(`${method} ${path} answered ${answer.status}: ${answer.text}`);
    return answer.body;
  };
  const [get, post] = [succeeding('GET'), succeeding('POST')];

  return {
    request,
    get,
    post,
    patch: succeeding('PATCH'),
    delete: succeeding('DELETE'),
    /** Publishes objects, strings or Buffers in one NDJSON request, and resolves with their ids. */
    async publish(events) {
      const lines = events.map((event) => (isRaw(event) ? event : JSON.stringify(event))).join('\n');
      return (await post('events', lines, { 'content-type': 'application/x-ndjson' })).ids;
    },
    /** The rows of every page of a list. */
    async all(path) {
      let page = await get(path);
      const rows = [...page.data];
      while (page.nextCursor) {
        page = await get(`${path}${path.includes('?') ? '&' : '?'}cursor=${encodeURIComponent(page.nextCursor)}`);
        rows.push(...page.data);
      }
      return rows;
    },
  };
}
