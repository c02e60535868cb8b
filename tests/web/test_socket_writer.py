import asyncio
import time

from parlour.web.transport.socket_writer import SocketWriter


def test_a_crowd_is_served_in_order_and_gives_way_to_players():
    written = []

    async def main():
        courier, served = SocketWriter(), asyncio.Event()

        def to_spectator(number):
            written.append(number)
            time.sleep(0.002)
            if number == 0:
                courier.call(lambda: written.append("a later move"), False)

        courier.call(lambda: written.append("a move"), False)
        for number in range(3):
            courier.call(lambda number=number: to_spectator(number), True)
        courier.call(served.set, True)
        await served.wait()

    asyncio.run(main())
    assert written == ["a move", 0, "a later move", 1, 2]


def test_a_long_round_of_players_lets_other_work_in_and_keeps_its_order():
    written = []

    async def main():
        writer, served = SocketWriter(), asyncio.Event()

        def slowly(number):
            written.append(number)
            asyncio.get_running_loop().call_soon(written.append, "other work")
            time.sleep(0.03)

        for number in range(2):
            writer.call(lambda number=number: slowly(number), False)
        writer.call(served.set, False)
        await served.wait()

    asyncio.run(main())
    assert written == [0, "other work", 1, "other work"]
