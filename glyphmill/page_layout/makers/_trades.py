"""What kinds of shop sell, and at what prices."""

from typing import NamedTuple


class Trade(NamedTuple):
    items: tuple[int, int]  # on one bill
    dollars: tuple[float, float]  # for one of them
    goods: str  # in English, where _ is a space
    sized: float = 0  # the share of the goods whose name ends in a size
    weighed: float = 0  # the share that is sold by weight or measure
    serves: bool = False  # at tables


GROCER = Trade(
    (2, 22), (0.4, 15),
    "Apples Bacon Bananas Beans Biscuits Bread Butter Carrots Cereal Cheese Chicken Chocolate Coffee Cola Cream Crisps "
    "Detergent Eggs Flour Grapes Ham Honey Jam Juice Lemons Milk Noodles Olive_Oil Onions Oranges Pasta Potatoes Rice "
    "Salmon Salt Soap Soup Sugar Tea Tissues Tomatoes Tuna Water Yoghurt",
    sized=0.5, weighed=0.12,
)  # fmt: skip
RESTAURANT = Trade(
    (1, 10), (1.5, 35),
    "Beer Burger Cake Cappuccino Curry Dumplings Espresso Fish Fried_Rice Fries Ice_Cream Iced_Tea Latte Lemonade "
    "Omelette Pancakes Pie Pizza Ramen Salad Sandwich Set_Lunch Soup Steak Toast Wine Wings Wrap",
    sized=0.08, serves=True,
)  # fmt: skip
HARDWARE = Trade(
    (1, 9), (0.3, 90),
    "Battery Bolt Bracket Brush Bulb Cable Chain Drill_Bit Filter Gloves Glue Hammer Hinge Hose Lock Nails Paint Pipe "
    "Plug Rope Sandpaper Screws Sealant Switch Tape Valve Washer Wire",
    sized=0.6, weighed=0.05,
)  # fmt: skip
STORE = Trade(
    (1, 7), (1, 150),
    "Bag Bandage Belt Book Candle Charger Envelopes Folder Ink Jacket Jeans Lotion Marker Mug Notebook Paper Pen "
    "Pillow Puzzle Scarf Shampoo Shirt Shoes Socks Stapler Tablets Toothpaste Towel Umbrella Vitamins",
    sized=0.3,
)  # fmt: skip
FILLING_STATION = Trade((1, 2), (1, 3), "Diesel Petrol Premium Regular Unleaded", weighed=1)
SUPPLIER = Trade(
    (1, 14), (4, 900),
    "Assembly Cartons Cleaning Consulting Delivery Design Freight Hosting Inspection Installation Labour Licence "
    "Maintenance Materials Pallets Parts Printing Rental Repair Storage Subscription Support Training Translation",
    sized=0.15, weighed=0.08,
)  # fmt: skip
SHOPS = (GROCER, GROCER, GROCER, RESTAURANT, RESTAURANT, RESTAURANT, HARDWARE, HARDWARE, STORE, STORE, FILLING_STATION)
