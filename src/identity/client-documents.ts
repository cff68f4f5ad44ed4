// A client may name itself by the URL of a metadata document, which the server must then fetch from the internet.
// Clients prefer that whenever it is offered, so it is offered only if the operator asks: on a closed network it
// would stop every sign-in. Otherwise they register, which needs no outside request.
import { createCimdClientDiscovery } from '@better-auth/cimd';
import { fetchClientMetadataResource } from '@better-auth/cimd/node';
import type { ClientDiscovery } from '@better-auth/oauth-provider';
import { withAuthMethod } from './oauth-leniency.ts';

/** Far more than the library then accepts. */
const MAX_DOCUMENT_BYTES = 64 * 1024;

/** The library's fetch, which refuses private addresses, with the document mended. */
const fetchDocument: typeof fetchClientMetadataResource = async (input, init) => {
  const response = await fetchClientMetadataResource(input, init);
  if (response.status !== 200 || !response.body) return response;
  let bytes = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > MAX_DOCUMENT_BYTES) throw new Error('The document is too large');
      controller.enqueue(chunk);
    },
  });
  const document = await new Response(response.body.pipeThrough(bounded)).json();
  return new Response(JSON.stringify(withAuthMethod(document)), { headers: response.headers });
};

export function clientDocuments(offered: boolean): ClientDiscovery {
  const discovery = createCimdClientDiscovery({
    fetchClientMetadataResource: fetchDocument,
    metadataProfile: 'mcp-2026-07-28',
  });
  // A client that was admitted by its document goes on as it is stored.
  return offered
    ? discovery
    : { ...discovery, discoveryMetadata: {}, resolve: async (_context, _id, stored) => stored };
}
