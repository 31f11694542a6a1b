"""All Turkish wording: messages, charts, PDFs and workbooks."""
