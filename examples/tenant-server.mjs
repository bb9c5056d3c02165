import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { createCompiler, toOpenAIChat } from 'promptc';

const IDENTITY = 'You are the assistant of {{vars.company}}.';

/**
 * Answers a POSTed question for the tenant whose user holds the token. `client` is an OpenAI client.
 * `database.findUser(token)` gives `{ name, isOwner, tenant: { id, company, files } }`, with `files` as `{ path: text }`.
 */
export async function createTenantServer({ client, model, database }) {
  // One compiler serves every tenant. It has no workspace, so all text comes from `files`.
  const compiler = await createCompiler({
    config: { prompt: { builtins: 'plain', vars: { company: '' } } },
    sections: { identity: IDENTITY },
  });

  async function answer({ name, isOwner, tenant }, question) {
    const prompt = await compiler.compile({
      files: tenant.files, // Data, never a template. MEMORY.md reaches only the owner.
      session: { model, chat: 'direct', owner: isOwner, vars: { company: tenant.company } },
      turn: { context: `This message is from ${name}.` },
    });
    const request = toOpenAIChat(prompt, { cacheKey: tenant.id });
    request.messages.push({ role: 'user', content: `${prompt.turnContext}\n\n${question}` });
    const { choices } = await client.chat.completions.create({ model, ...request });
    return choices[0].message.content;
  }

  return createServer(async (request, response) => {
    const send = (status, body) =>
      response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(body);
    try {
      const user = await database.findUser(request.headers.authorization);
      if (user) send(200, await answer(user, await text(request)));
      else send(401, 'Unknown token.');
    } catch (error) {
      console.error(error);
      send(500, 'The assistant is unavailable.');
    }
  });
}
