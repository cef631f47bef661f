"""A tool on an HTTP API: Open-Meteo's, or another of its shape at WEATHER_URL.

python examples/agents/weather.py "Do I need a coat in Sapporo?"
"""

import os
import sys

import urllib3

from byline import Agent, Tool

URL = os.environ.get("WEATHER_URL", "https://api.open-meteo.com/v1/forecast")


def weather(latitude: float, longitude: float) -> object:
    """The weather now at a place, in °C, mm of rain and km/h of wind."""
    wanted = "temperature_2m,precipitation,wind_speed_10m"
    fields = {"latitude": str(latitude), "longitude": str(longitude), "current": wanted}
    response = urllib3.request("GET", URL, fields=fields)
    if response.status != 200:
        raise OSError(f"The weather service answered {response.status}.")
    return response.json()["current"]


agent = Agent(
    instructions="Answer questions on the weather in a sentence or two.",
    tools=[Tool(weather, timeout=10)],
    first_tool="weather",
)

if __name__ == "__main__":
    print(agent.invoke(sys.argv[1]).output)
