def first(transcript, scenario):
    if scenario.title == "down":
        raise OSError("the server is down")
    return scenario.setup.participants[0]
