"""An open table on the simulated server, with Wren, Hob and two bandits."""


async def seated(server, game, wren="", tom=""):
    await server.gm.types(f"/table open {game}")
    await server.mira.types(f"/character create Wren scores:{wren}")
    await server.tom.types(f"/character create Hob scores:{tom}")
    await server.gm.types("/npc add Bandit count:2 gear:sword")
    await server.gm.types("/gear add rope, 3 torches, 20 gold who:Wren")
    return server
