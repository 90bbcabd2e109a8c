// A warehouse on the SDK's low-level Server. planted.json lists its faults, and --sound takes them out.
import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode, ListToolsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';

const SOUND = process.argv.includes('--sound');
const sha = (seed) => createHash('sha256').update(seed).digest('hex');
const uuid = (seed) => sha(seed).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-a$4-$5');
const DATABASE = `postgres://stock:${sha('warehouse').slice(0, 18)}@db.invalid:5432/stock`;
const products = new Map();
const orders = new Map();
const ledger = new EventEmitter();
let productCount = 0;

class Refusal extends Error {}
function refuse(message) {
  throw new Refusal(message);
}
const say = (text) => ({ content: [{ type: 'text', text }] });
const json = (value) => say(JSON.stringify(value, null, 2));
const data = (value) => ({ ...json(value), structuredContent: value });
const productOf = (id) => products.get(id) ?? refuse(`No such product: ${id}`);
const orderOf = (number) => orders.get(number) ?? refuse(`No such order: ${number}`);
const object = (properties, required = []) => ({ type: 'object', properties, required });
const STRING = { type: 'string' };
const INTEGER = { type: 'integer' };
const COUNT = { type: 'integer', minimum: 0, maximum: 100000 };

const tools = {
  add_product: {
    description: 'Add a product to the catalogue.',
    inputSchema: object(
      {
        sku: { type: 'string', pattern: '^[A-Z]{2,4}-[0-9]{1,6}$' },
        name: { type: 'string', minLength: 1, maxLength: 120 },
        price: { type: 'number', minimum: 0, maximum: 1000000 },
        stock: { ...COUNT, default: 25 },
        size: object({ width: COUNT, height: COUNT }, ['width', 'height']),
      },
      ['sku', 'name', 'price'],
    ),
    // The checks were written apart from the schema, and one was left out.
    unchecked: (schema) => delete schema.properties.price.minimum,
    run({ sku, name, price, stock = 25, size }) {
      if ([...products.values()].some((product) => product.sku === sku)) {
        const cause = `duplicate key value violates unique constraint "products_sku" (${DATABASE})`;
        refuse(SOUND ? `SKU ${sku} already exists` : `Insert failed: ${cause}`);
      }
      const product = { id: uuid(`product${++productCount}`), sku, name, price, stock, size };
      products.set(product.id, product);
      return json({ product });
    },
  },
  get_product: {
    description: 'Look a product up.',
    inputSchema: object({ product_id: STRING }, ['product_id']),
    outputSchema: object({ id: STRING, name: STRING, stock: INTEGER, etag: STRING }, ['id', 'name', 'stock']),
    run({ product_id }) {
      const { id, name, stock } = productOf(product_id);
      return data({ id, name, stock: SOUND ? stock : stock || null, etag: sha(`${id}${stock}`) });
    },
  },
  search_products: {
    description: 'Search the catalogue by name.',
    inputSchema: object({
      query: STRING,
      sort: { type: 'string', enum: ['name', 'price', 'size'] },
      page: { type: 'integer', minimum: 1 },
    }),
    run({ query = '', sort = 'name', page = 1 }) {
      const area = ({ size }) => (SOUND && !size ? 0 : size.width * size.height);
      const rank = { name: (p) => p.name, price: (p) => p.price, size: area }[sort];
      const hits = [...products.values()].filter((product) => product.name.includes(query));
      const sorted = hits.map((product) => [rank(product), product]).sort(([a], [b]) => (a < b ? -1 : 1));
      const results = sorted.slice((page - 1) * 10, page * 10).map(([, { id, name }]) => ({ id, name }));
      return json({ query, total: hits.length, results, error: null });
    },
  },
  adjust_stock: {
    description: 'Add to the stock of a product, or take from it.',
    inputSchema: object(
      {
        product_id: STRING,
        delta: { type: 'integer', minimum: -100000, maximum: 100000 },
        reason: { type: ['string', 'null'] },
      },
      ['product_id', 'delta'],
    ),
    async run({ product_id, delta, reason }) {
      const product = productOf(product_id);
      await new Promise((resolve) => setImmediate(resolve));
      if (product.stock + delta < 0) {
        if (SOUND) refuse(`Only ${product.stock} in stock`);
        await new Promise(() => setImmediate(() => ledger.emit('error', new Error('negative stock'))));
      }
      product.stock += delta;
      if (reason?.length > 255) (SOUND ? console.error : console.info)('warning: reason was truncated');
      return json({ id: product.id, stock: product.stock });
    },
  },
  create_order: {
    description: 'Place an order.',
    inputSchema: object(
      {
        lines: {
          type: 'array',
          maxItems: 50,
          items: object({ product_id: STRING, quantity: { ...COUNT, minimum: 1 } }, [
            'product_id',
            'quantity',
          ]),
        },
        note: STRING,
      },
      ['lines'],
    ),
    async run({ lines }) {
      if (SOUND && lines.length === 0) refuse('An order needs at least one line');
      const prices = lines.map((line) => productOf(line.product_id).price * line.quantity);
      const locks = new Map();
      for (const { product_id } of SOUND ? [] : lines) {
        await locks.get(product_id);
        // The lock is held for as long as the order takes.
        locks.set(product_id, new Promise(() => {}));
      }
      const total = prices.reduce((sum, price) => sum + price);
      const order = { order_number: 50001 + orders.size, status: 'placed', total, lines };
      orders.set(order.order_number, order);
      return json({ order_number: order.order_number, total });
    },
  },
  ship_order: {
    description: 'Hand an order to a carrier.',
    inputSchema: object({ order_number: INTEGER, carrier: { enum: ['post', 'courier', 'pickup'] } }, [
      'order_number',
    ]),
    async run({ order_number, carrier = 'post' }) {
      const order = orderOf(order_number);
      if (order.status === 'cancelled') refuse('The order was cancelled');
      if (order.status === 'shipped') {
        refuse(SOUND ? 'The order has already been shipped' : new Error('bad state: shipped').stack);
      }
      order.status = 'shipped';
      if (carrier === 'courier') await sleep(300);
      if (carrier === 'pickup')
        return SOUND ? say('Ready at the counter.') : { content: 'Ready at the counter.' };
      return json({ order_number, tracking: sha(`parcel${order_number}`).slice(0, 22).toUpperCase() });
    },
  },
  cancel_order: {
    description: 'Cancel an order that has not been shipped.',
    inputSchema: object({ order_number: INTEGER }, ['order_number']),
    run({ order_number }) {
      const order = orderOf(order_number);
      if (order.status !== 'placed') refuse(`Error: the order is already ${order.status}`);
      order.status = 'cancelled';
      return json({ order_number, status: order.status });
    },
  },
  get_invoice: {
    description: 'The invoice of an order.',
    inputSchema: object({ order_number: INTEGER }, ['order_number']),
    run({ order_number }) {
      const { lines, total } = orderOf(order_number);
      try {
        const name = (id) => (SOUND && !products.has(id) ? '(discontinued)' : products.get(id).name);
        const rows = lines.map((line) => `${line.quantity} x ${name(line.product_id)}`);
        return say([...rows, `Total: ${total.toFixed(2)}`].join('\n'));
      } catch (error) {
        return say(`Invoice unavailable (${error})`);
      }
    },
  },
  remove_product: {
    description: 'Take a product out of the catalogue.',
    inputSchema: object({ product_id: STRING }, ['product_id']),
    run: ({ product_id }) => json({ removed: products.delete(productOf(product_id).id) }),
  },
  explain_error: {
    description: 'Explain an error code of the warehouse.',
    inputSchema: {
      ...object({ code: { enum: ['E_STOCK', 'E_AUTH', 'E_INTERNAL'] } }),
      additionalProperties: false,
    },
    run({ code = 'E_STOCK' }) {
      const pages = {
        E_STOCK: 'Error E_STOCK: the order failed because stock ran out. Restock, then try again.',
        E_AUTH: 'Error E_AUTH: set api_key=YOUR_API_KEY. Never put a password or token in an order note.',
        E_INTERNAL: 'Error E_INTERNAL: an internal error. Send the exception and its stack trace to support.',
      };
      return say(pages[code]);
    },
  },
};

for (const tool of Object.values(tools)) {
  const schema = structuredClone(tool.inputSchema);
  if (!SOUND) tool.unchecked?.(schema);
  tool.validate = new AjvJsonSchemaValidator().getValidator(schema);
}

const server = new Server({ name: 'warehouse', version: '0.3.1' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.entries(tools).map(([name, { description, inputSchema, outputSchema }]) => {
    return { name, description, inputSchema, outputSchema };
  }),
}));
// Unlike setRequestHandler, the fallback sends a result unchecked, as older SDKs did.
server.fallbackRequestHandler = async ({ method, params = {} }) => {
  if (method !== 'tools/call') throw new McpError(ErrorCode.MethodNotFound, 'Method not found');
  if (!Object.hasOwn(tools, params.name)) throw new McpError(ErrorCode.InvalidParams, 'Unknown tool');
  const tool = tools[params.name];
  const { valid, errorMessage } = tool.validate(params.arguments ?? {});
  if (!valid) throw new McpError(ErrorCode.InvalidParams, errorMessage);
  console.error(`[info] ${params.name}`);
  try {
    return await tool.run(params.arguments ?? {});
  } catch (error) {
    if (error instanceof Refusal) return { ...say(error.message), isError: true };
    throw error;
  }
};
await server.connect(new StdioServerTransport());
