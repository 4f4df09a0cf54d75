"""An object in a process of its own. A launch on a GPU cannot be interrupted, and a failed one may spoil its context, so
that is the only way to give it a time limit and to go on afterwards."""

import multiprocessing

from harness.launch import Failure


def serve(pipe, make, arguments):
    try:
        served = make(*arguments)
        while True:
            method, arguments = pipe.recv()
            pipe.send(getattr(served, method)(*arguments))
    except Failure as failure:
        pipe.send(failure)


class Worker:
    """Starts on `make(*arguments)` at once. After a call that fails, the next one gets a new process."""

    def __init__(self, make, *arguments):
        self.recipe = (make, arguments)
        self.start()

    def start(self):
        processes = multiprocessing.get_context("spawn")
        self.pipe, their_end = processes.Pipe()
        self.process = processes.Process(target=serve, args=(their_end, *self.recipe), daemon=True)
        self.process.start()
        their_end.close()

    def call(self, seconds, method, *arguments):
        if not self.process:
            self.start()
        try:
            if not self.pipe.poll():
                self.pipe.send((method, arguments))
            answer = self.pipe.recv() if self.pipe.poll(seconds) else Failure(f"no answer in {seconds:g} s")
        except (EOFError, OSError):
            answer = Failure("the process crashed")
        if isinstance(answer, Failure):
            self.close()
            raise answer
        return answer

    def close(self):
        if self.process:
            self.process.kill()
            self.process.join()
        self.process = None
