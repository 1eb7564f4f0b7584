/** A transcript's blocks of one type, in order. */
export const blocksOf = ({ messages }, type: string) =>
  messages.flatMap(({ content }) => content.filter((block) => block.type === type));

export const toolsOf = (transcript) => blocksOf(transcript, 'tool_use').map(({ tool }) => tool);

export const resultsOf = (transcript) => blocksOf(transcript, 'tool_result');
