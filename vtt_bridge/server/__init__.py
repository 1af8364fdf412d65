"""The asyncio side: sockets in, the kernel and the store in the middle, and fan-out."""
